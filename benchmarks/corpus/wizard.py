"""The least mana that wins a fight: a NamedTuple changed by _replace, and a list of spell objects."""

from collections import namedtuple

from rumbo import Problem

Fight = namedtuple("Fight", "hp mana boss shield poison recharge")


class Spell:
    def __init__(self, name, mana, damage=0, heal=0, effect=None, turns=0):
        self.name, self.mana, self.damage, self.heal = name, mana, damage, heal
        self.effect, self.turns = effect, turns


SPELLS = [
    Spell("missile", 53, damage=4),
    Spell("drain", 73, damage=2, heal=2),
    Spell("shield", 113, effect="shield", turns=6),
    Spell("poison", 173, effect="poison", turns=6),
    Spell("recharge", 229, effect="recharge", turns=5),
]


def tick(f):
    return f._replace(
        boss=f.boss - 3 * (f.poison > 0),
        mana=f.mana + (101 if f.recharge else 0),
        shield=max(f.shield - 1, 0),
        poison=max(f.poison - 1, 0),
        recharge=max(f.recharge - 1, 0),
    )


def casts(fight):
    fight = tick(fight)
    for spell in SPELLS:
        if spell.mana > fight.mana or (spell.effect and getattr(fight, spell.effect)):
            continue
        f = fight._replace(
            hp=fight.hp + spell.heal, mana=fight.mana - spell.mana, boss=fight.boss - spell.damage
        )
        match spell.effect:
            case "shield":
                f = f._replace(shield=spell.turns)
            case "poison":
                f = f._replace(poison=spell.turns)
            case "recharge":
                f = f._replace(recharge=spell.turns)
        f = tick(f)
        if f.boss > 0:
            f = f._replace(hp=f.hp - (2 if f.shield else 9))
        if f.hp > 0:
            yield f, spell.mana, spell.name


def build(large):
    start = Fight(200, 900, 190, 0, 0, 0) if large else Fight(50, 500, 40, 0, 0, 0)
    return Problem(start=start, is_goal=lambda fight: fight.boss <= 0, edges=casts)
