"""Derive a word by rewriting rules. Breadth-first. It calls re, so it cannot be compiled."""

import re

RULES = [(re.compile(old), new) for old, new in [("a", "bc"), ("b+c", "ca"), ("c[ab]", "abb"), ("cc", "a")]]


def rewrites(word):
    for pattern, new in RULES:
        for match in pattern.finditer(word):
            yield word[: match.start()] + new + word[match.end() :]


def searches(size=24):
    yield dict(start="a", is_goal=lambda word: len(word) >= size, successors=rewrites)
