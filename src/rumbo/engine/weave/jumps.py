"""Inlined code needs to jump forward, and Python has no goto: turn jumps into else, break and continue."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from rumbo.engine.code import Block, If, Leave, Loop, Statement, Try, always_leaves, indent, leaving

Labels = frozenset[Hashable]
_NONE: Labels = frozenset()
_ROUND = -1  # the label of the end of the innermost loop's body


def python_lines(body: list[Statement]) -> list[str]:
    """The lines of Python that do what the statements do."""
    return _Renderer().lines(_without_idle_blocks(body, set()), _NONE, _Exits(_NONE, _NONE, {}))


def _without_idle_blocks(body: list[Statement], used: set[Hashable]) -> list[Statement]:
    """A block that nothing leaves gives way to its statements. The labels that are jumped to are added to `used`."""
    plain: list[Statement] = []
    for statement in body:
        match statement:
            case Leave(label):
                used.add(label)
                plain.append(statement)
            case Block(label, inner):
                inner = _without_idle_blocks(inner, used)
                plain += [Block(label, inner)] if label in used else inner
            case If(test, yes, no):
                plain.append(If(test, _without_idle_blocks(yes, used), _without_idle_blocks(no, used)))
            case Loop(header, inner):
                plain.append(Loop(header, _without_idle_blocks(inner, used)))
            case Try(clauses):
                plain.append(Try([(header, _without_idle_blocks(inner, used)) for header, inner in clauses]))
            case _:
                plain.append(statement)
    return plain


@dataclass
class _Exits:
    """Where the innermost loop's `continue` and `break` lead, and the flag to set for a label beyond."""

    continues: Labels
    breaks: Labels
    flags: dict[Hashable, str]


class _NeedsLoop(Exception):
    """No else, break or continue reaches the label."""


class _Renderer:
    def __init__(self) -> None:
        self.serial = count()

    def lines(self, body: list[Statement], ends: Labels, exits: _Exits) -> list[str]:
        """`ends` are the labels reached by running off the end of `body`."""
        lines: list[str] = []
        for at, statement in enumerate(body):
            rest = body[at + 1 :]
            after = ends if not rest else frozenset([rest[0].label] if isinstance(rest[0], Leave) else [])
            match statement:
                case str():
                    lines.append(statement)
                case Leave(label):
                    return lines + self.leave(label, ends, exits)
                case If(test, yes, no):
                    direct = {*after, *exits.continues, *exits.breaks, *exits.flags}
                    if rest and not direct.issuperset(leaving([statement])):
                        if always_leaves(yes):
                            return lines + self.branch(If(test, yes, no + rest), ends, exits)
                        if always_leaves(no):
                            return lines + self.branch(If(test, yes + rest, no), ends, exits)
                    lines += self.branch(statement, after, exits)
                case Block():
                    lines += self.block(statement, after, exits)
                case Loop():
                    if not (ends - after).isdisjoint(
                        leaving(statement.body)
                    ):  # A `break` is to skip the rest.
                        otherwise = ["else:", *indent(self.lines(rest, ends, exits))]
                        return lines + self.loop(statement, _NONE, ends, exits, otherwise)
                    lines += self.loop(statement, _NONE, after, exits)
                case Try(clauses):
                    for header, inner in clauses:
                        lines += [header, *indent(self.lines(inner, after, exits))]
        return lines

    def leave(self, label: Hashable, ends: Labels, exits: _Exits) -> list[str]:
        if label in ends:
            return []
        if label in exits.continues:
            return ["continue"]
        if label in exits.breaks:
            return ["break"]
        if label in exits.flags:
            return [f"{exits.flags[label]} = True", "break"]
        raise _NeedsLoop(label)

    def branch(self, statement: If, after: Labels, exits: _Exits) -> list[str]:
        yes, no = self.lines(statement.body, after, exits), self.lines(statement.orelse, after, exits)
        if no and not yes:
            return [f"if not {statement.test}:", *indent(no)]
        return [f"if {statement.test}:", *indent(yes), *(["else:", *indent(no)] if no else [])]

    def block(self, block: Block, after: Labels, exits: _Exits) -> list[str]:
        within = exits
        if _ROUND in after or after & exits.continues:
            within = replace(exits, continues=exits.continues | {block.label})
        elif after & exits.breaks:
            within = replace(exits, breaks=exits.breaks | {block.label})
        try:
            return self.lines(block.body, after | {block.label}, within)
        except _NeedsLoop as need:
            if need.args != (block.label,):
                raise
        once = Loop("while True:", [*block.body, Leave(block.label)])
        return self.loop(once, frozenset([block.label]), after, exits)

    def loop(
        self, loop: Loop, own: Labels, after: Labels, exits: _Exits, otherwise: Sequence[str] = ()
    ) -> list[str]:
        beyond = [label for label in dict.fromkeys(leaving(loop.body)) if label not in own | after]
        flags = {label: f"leave_{next(self.serial)}" for label in beyond}
        inner = self.lines(loop.body, frozenset([_ROUND]), _Exits(_NONE, own | after - {_ROUND}, flags))
        onward: list[Statement] = [If(flag, [Leave(label)], []) for label, flag in flags.items()]
        reset = [f"{flag} = False" for flag in flags.values()]
        return [*reset, loop.header, *indent(inner), *otherwise, *self.lines(onward, after, exits)]
