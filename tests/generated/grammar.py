"""Random programs from a typed grammar, and their shrinking.

A rule is source text with holes. `$int` is a hole for an expression of the kind `int`, and `$block` for statements.
The first rules of a kind are its atoms, which end the growth. Since a hole is only ever filled with its own kind,
a shrunk program is as well typed, and as sure to end, as the one it came from.
"""

import re
from typing import NamedTuple

HOLE = re.compile(r"\$(\w+)")


class Node(NamedTuple):
    kind: str
    rule: str
    children: tuple = ()

    def descendants(self):
        for child in self.children:
            yield child
            yield from child.descendants()


class Grammar:
    def __init__(self):
        self.atoms, self.rules, self.statement_kinds = {}, {}, set()

    def add(self, kind, atoms="", rules=""):
        """Add expressions. They are separated by line ends, or by a semicolon."""
        self.atoms.setdefault(kind, []).extend(_split(atoms))
        self.rules.setdefault(kind, []).extend(_split(rules))

    def add_statements(self, kind, rules):
        """Add statements, which are separated in the same way. A `¶` begins a line, and a `→` indents it."""
        self.statement_kinds.add(kind)
        self.atoms[kind] = ["pass"]
        texts = [re.sub(r" *¶ *", "\n", rule).replace("→", "    ") for rule in _split(rules)]
        self.rules.setdefault(kind, []).extend(texts)

    def grow(self, rng, kind, depth):
        if kind in self.statement_kinds:
            choices = self.rules[kind]
            if depth <= 1:
                choices = [rule for rule in choices if self.statement_kinds.isdisjoint(HOLE.findall(rule))]
            rule = rng.choice(choices or self.atoms[kind])
        elif depth > 0 and self.rules[kind] and rng.random() < 0.7:
            rule = rng.choice(self.rules[kind])
        else:
            rule = rng.choice(self.atoms[kind])
        holes = HOLE.findall(rule)
        return Node(
            kind, rule, tuple(self.grow(rng, hole, self._deeper(kind, hole, depth)) for hole in holes)
        )

    def _deeper(self, kind, hole, depth):
        if kind in self.statement_kinds and hole not in self.statement_kinds:
            return 2  # An expression is as rich in the innermost statement as in the outermost.
        return depth - 1

    def mistyped(self, rng, node, kinds):
        """The program with one expression of these kinds replaced by an atom of another of them."""
        found = [inner for inner in node.descendants() if inner.kind in kinds]
        if not found:
            return node
        old = rng.choice(found)
        new = self.grow(rng, rng.choice(kinds), 0)._replace(kind=old.kind)

        def rebuilt(inner):
            return new if inner is old else inner._replace(children=tuple(map(rebuilt, inner.children)))

        return rebuilt(node)

    def text(self, node):
        children = iter(node.children)

        def fill(hole):
            child = next(children)
            text = self.text(child)
            if child.kind in self.statement_kinds:
                margin = node.rule[: hole.start()].rpartition("\n")[2]
                return text.replace("\n", "\n" + margin)
            return text if re.fullmatch(r"[A-Za-z_][\w.]*", text) else f"({text})"

        return HOLE.sub(fill, node.rule)

    def shrink(self, node, still_fails):
        """The smallest program that single replacements reach while `still_fails` holds."""
        tried = set()
        while True:
            size = len(self.text(node))
            candidates = {self.text(smaller): smaller for smaller in self._simpler(node)}
            for text in sorted(candidates, key=len):
                if len(text) < size and text not in tried:
                    tried.add(text)
                    if still_fails(candidates[text]):
                        node = candidates[text]
                        break
            else:
                return node

    def _simpler(self, node):
        yield from [Node(node.kind, atom) for atom in self.atoms[node.kind] if "$" not in atom][:3]
        for inner in node.descendants():
            if inner.kind == node.kind or {inner.kind, node.kind} <= self.statement_kinds:
                yield inner
        for at, child in enumerate(node.children):
            for smaller in self._simpler(child):
                yield node._replace(children=(*node.children[:at], smaller, *node.children[at + 1 :]))


def _split(text):
    return [rule.strip() for rule in re.split(r"[;\n]", text) if rule.strip()]
