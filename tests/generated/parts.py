"""Weaves generated parts, and compares the woven routines of both engines with the plain methods.

For a long run: python -m tests.generated.parts --seconds 240
"""

import math
import random
import traceback
from collections import Counter

from rumbo.core.errors import CompileError
from rumbo.engine.engine import INTERPRETED, compiled_engine
from rumbo.engine.parts import Fixed, Part, inline, outside
from tests.generated.campaign import Finding, TooLarge, bounded, main
from tests.generated.grammar import Grammar
from tests.lowering.agreement import define

ARGUMENTS = [(0, 1), (5, -3), (-9, 2), (2, 2), (1, 0), (3, 7)]


@inline
def clamp(number, low=0, high=9):
    if number < low:
        return low
    return high if number > high else number


class Tally(Part):
    def __init__(self, step):
        self.count, self.step = 0, Fixed(step)

    def next(self):
        self.count += self.step
        return self.count

    @property
    def double(self):
        return 2 * self.count

    def __len__(self):
        return self.count % 3

    def __contains__(self, number):
        return self.next() > number

    def __iter__(self):
        yield self.count
        yield self.next()


class Base(Part):
    """The fields, and the methods with side effects by which a wrong order of evaluation shows."""

    LIMIT = 4

    def __init__(self, engine, interpreted):
        self.interpreted, self.yes, self.no = interpreted, True, False
        self.x, self.y, self.share, self.pair = 1, 2, 0.5, (3, 4)
        self.lists = [[], []]
        self.steps = (Fixed(2), Fixed(-1))
        self.tally, self.tallies = Tally(1), (Tally(2), Tally(-3))
        self.log, self.cells, self.rows = engine.column("i8"), engine.column("i8", 4, 1), engine.column(2)

    def note(self, number):
        self.log.append(number)
        return number

    def bump(self):
        self.x = (self.x + 3) % 7
        self.cells[self.x % 4] += 1
        return self.x

    def helper(self, a, b=2):
        self.y = a - b
        return b

    def maybe_note(self, number):
        if number & 1:
            return
        self.log.append(number)

    def odd(self, number):
        if number & 1:
            return number

    @outside
    def halve(self, number):
        return number // 2

    def failure(self):
        return KeyError(self.x)

    def state(self):
        counts = [tally.count for tally in (self.tally, *self.tallies)]
        return (
            self.x,
            self.y,
            self.share,
            self.pair,
            counts,
            repr(self.lists),
            list(self.log),
            list(self.cells),
            list(self.rows),
        )


WOVEN = Grammar()


def _add_scope(scope, calls="", loops="", statements=""):
    """The rules of one method. Each has kinds of its own, so that none can call itself."""

    def own(text):
        return text.replace("$", f"${scope}_")

    def add(kind, atoms, rules=""):
        WOVEN.add(f"{scope}_{kind}", own(atoms), own(rules))

    add("var", "a; b; a; b; self.x; self.y; self.tally.count")
    add("index", "0; -1; a % 4; self.x % 4", "$int % 4")
    add("int", "a; b; self.x; 0; self.y; 1; -2; self.LIMIT; self.bump(); self.tally.next(); self.note(a)", """
        $int + $int; $int - $int; $int * $int % 97; $int // 3; $int % -5; $int // ($int | 1); $int & $int; $int ^ $int
        $int >> 1; $int << $int % 3; -$int; ~$int; abs($int); min($int, $int); max($int, $int); $int and $int
        $int or $int
        $int and $int or $int; $int if $test else $int; self.note($int); self.note($int); self.tally.double; int($bool)
        self.cells[$index]; len(self.log); $pair[0]; $pair[-1]; clamp($int); clamp(high=$int, number=$int); $bool + $int
        self.steps[1]; self.tallies[0].next(); int($float); super().helper($int); math.floor($float); len(self.tally)
    """ + calls)  # fmt: skip
    add("float", "self.share; 0.25; -1.5", """
        $int / 4; $float + $int; $float * 0.5; float($int); -$float; abs($float); min($float, $float); $float or $float
        math.sqrt(abs($int)); $float if $test else $float; $float // 2; $float % -1.5
    """)  # fmt: skip
    add("bool", "a < b; self.yes; self.no; self.x > 3", """
        $int < $int; $int == $int; $int < $int <= $int; $int != $int > $int >= $int; not $test; $bool and $bool
        $bool or $bool; $float < $int; $int in self.tally; $int not in self.tally; $int < $int in self.tally
        bool(self.tally); $pair == $pair; $int in (1, 2)
    """)  # fmt: skip
    add(
        "test",
        "a < b; a & 1; self.yes; self.no; self.log; self.tally",
        "$bool; $bool; $int; $test and $test; $test or $test",
    )
    add(
        "pair",
        "self.pair; (a, b); (b, self.x); (1, 2)",
        "($int, $int); ($int, $int); $pair if $test else $pair",
    )
    add("items", "range(3); range(a % 4); (a, b); self.tally; self.steps", """
        range($int % 4); range($int % 3, $int % 5); range($int % 5, 0, -2); ($int, $int, $int); (a, self.x); (1, 2)
    """ + loops)  # fmt: skip
    simple = """
        $var = $int; $var = $int; $var += $int; $var -= $int; $var = $var = $int; $var, $var = $pair
        $var, $var = $int, $int
        $var, self.cells[$index] = $pair; self.cells[$index], $var = $int, $int; self.cells[$index] = $int
        a: int = $int
        self.cells[$index] += $int; $var = self.cells[$index] = $int; ($var, $var), $var = $pair, $int
        self.pair = $pair
        $var, $var = self.pair = $pair; self.log.append($int); self.log.append($int); self.rows.append($pair); $int
        $test
        self.share = $float; self.share += $int; self.maybe_note($int); del self.log[$int % 9 :]
        assert $test or $test or $test
        if self.log: ¶→$var = self.log.pop(); if $test and $test: ¶→raise self.failure()
        if self.rows: ¶→a, b = self.rows[-1]
        once = $int ¶ $BLOCK ¶ self.log.append(once); $var, _ = $pair; kept = $pair ¶ $BLOCK ¶ $var, $var = kept
        $BLOCK ¶ $BLOCK; $BLOCK ¶ $BLOCK; $BLOCK ¶ $BLOCK; $BLOCK ¶ $BLOCK; $BLOCK ¶ $BLOCK ¶ $BLOCK
        $BLOCK ¶ $BLOCK ¶ $BLOCK
        if $test: ¶→$BLOCK; if $test: ¶→$BLOCK ¶ else: ¶→$BLOCK; if $test: ¶→$BLOCK ¶ elif $test: ¶→$BLOCK
        for $var in $items: ¶→$round; for a in $items: ¶→$round; for b in $items: ¶→$round ¶ else: ¶→$BLOCK
        for a, b in ($pair, $pair): ¶→$round; for tally in self.tallies: ¶→a += tally.next() ¶→$round
        for last in (1, 2, 3): ¶→$round ¶ a += last; for step in (1, 2): ¶→if a or step < 2: ¶→→seen = step ¶ b += seen
        argument = $int ¶ leave = $int ¶ $BLOCK ¶ a += argument - leave
        $var = ($int, self.rows.pop()[0] if self.rows else 0)[0]
        if self.interpreted: ¶→self.lists[self.x % 2].append($int) ¶→$var = self.odd($int) or 4
        for step in (1, 2): ¶→$round ¶→a += step; for each in $items: ¶→$round ¶→self.log.append(each)
        while self.tallies[0].next() % 8 and $test: ¶→$round; while fuel > 0: ¶→fuel -= 1 ¶→$round ¶ else: ¶→$BLOCK
        while True: ¶→fuel -= 1 ¶→if fuel < 0: ¶→→break ¶→$round; while $test: ¶→$BLOCK ¶→break ¶ else: ¶→$BLOCK
        if self.interpreted: ¶→try: ¶→→$BLOCK ¶→→$var = 6 // (a % 2) ¶→except ZeroDivisionError: ¶→→$BLOCK
        if self.interpreted: ¶→try: ¶→→$BLOCK ¶→except KeyError: ¶→→$BLOCK
        if self.interpreted: ¶→$var = sum([$int, self.halve($int), $int][$int % 2 : $int % 4])
        if self.interpreted: ¶→items = same = [$int] ¶→items += [$int] ¶→$var = len(same)
    """
    for kind in ("block", "round"):
        WOVEN.add_statements(f"{scope}_{kind}", own((simple + statements).replace("BLOCK", kind)))
    WOVEN.add_statements(
        f"{scope}_round", own("if $test: ¶→break; if $test: ¶→continue; $round ¶ break;" * 4)
    )


_RETURNS = "if $test: ¶→return $int;" * 4
_HELPER = (
    "self.helper($int); self.helper($int, $int); self.helper(b=$int, a=$int); self.helper($var, $var);" * 2
)
_add_scope("helper", statements=_RETURNS)
_add_scope(
    "numbers",
    _HELPER,
    statements="yield $int; yield $var; if $test: ¶→return; yield from self.tally.__iter__();" * 3,
)
_add_scope(
    "entry",
    _HELPER,
    "self.numbers($int, $int); self.numbers(a, self.x); self.numbers(b=b, a=$var);" * 3,
    _RETURNS,
)
WOVEN.add_statements("part", """
    class Generated(Base): \
    ¶→def helper(self, a, b=3): ¶→→fuel = 3 ¶→→$helper_block ¶→→return $helper_int \
    ¶→def numbers(self, a, b): ¶→→fuel = 3 ¶→→yield a ¶→→$numbers_block ¶→→yield b \
    ¶→def entry(self, a, b): ¶→→fuel = 3 ¶→→$entry_block ¶→→$entry_block ¶→→self.log.append(a - b) ¶→→return $entry_int
""")  # fmt: skip


def _outcomes(part, method):
    """The calls follow one another on the same part, so each finds the fields as the last one left them."""
    for arguments in ARGUMENTS:
        try:
            result = method(*arguments)
        except (KeyError, AssertionError, ZeroDivisionError) as error:
            result = repr(error)
        yield arguments, result, part.state()


def _check(tree, engine, counts):
    """Give the first way in which the woven routine is wrong, as its sort and its details."""
    interpreted = not engine.compiled
    try:
        cls = define(f"{WOVEN.text(tree)}\nf = Generated\n", Base=Base, clamp=clamp, math=math)
        plain = cls(INTERPRETED, interpreted)
        with bounded(max_bits=24):  # Compiled arithmetic is unchecked.
            expected = list(_outcomes(plain, plain.entry))
    except (SyntaxError, NameError, TooLarge):
        return None
    name = "interpreted" if interpreted else "compiled"
    counts[f"{name} parts"] += 1
    part = cls(engine, interpreted)
    try:
        for wanted, found in zip(expected, _outcomes(part, engine.weave(part.entry)), strict=True):
            if wanted != found:
                return f"{name} routine differs", f"plain: {wanted}\nwoven: {found}"
    except CompileError as error:
        counts[f"{name} parts refused"] += 1
        counts["refused", error.message[:70]] += 1
    except Exception as error:
        return f"{name} routine crashes with {type(error).__name__}", traceback.format_exc(-2)
    return None


def check_seed(seed, counts):
    tree = WOVEN.grow(random.Random(seed), "part", 4)
    for engine in (INTERPRETED, compiled_engine()):
        if fault := _check(tree, engine, counts):

            def still_fails(smaller, engine=engine, fault=fault, rule=tree.rule):
                is_a_class = smaller.rule == rule
                found = is_a_class and _check(smaller, engine, Counter())
                return found and found[0] == fault[0]

            tree = WOVEN.shrink(tree, still_fails)
            yield Finding(WOVEN.text(tree) + "\n", *_check(tree, engine, Counter()))
            return


if __name__ == "__main__":
    main(check_seed)
