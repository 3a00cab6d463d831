"""Removing copies must change nothing but the number of statements. tests/generated/parts.py tries far more."""

import ast

import pytest

from rumbo.engine.weave.copies import remove_copies

CASES = {
    "a copy": ("a = x; b = a; return b + a", 1),
    "a copy whose source then changes": ("a = x; x = x + 1; return a * 10 + x", 3),
    "a value that is read once": ("t_1 = note(x); y = t_1 + 1; return y", 2),
    "a value that another call would overtake": ("t_1 = note(1); y = note(2) + t_1; return y", 3),
    "a value that might not be read": ("t_1 = note(1); y = x and t_1; return y", 3),
    "a condition in two steps": ("t_1 = x\nif t_1: t_1 = note(5)\nreturn t_1", 2),
    "a result of two branches": ("if x: t_1 = 1\nelse: t_1 = 2\nfield = t_1\nreturn field", 4),
    "a result that a loop may not set": ("t_1 = 7\nwhile x:\n t_1 = x\n break\nfield = t_1\nreturn field", 6),
    "a copy that a later round reads": ("a = 0\nfor n in (1, 2):\n note(a)\n a = n\nreturn a", 5),
}


@pytest.mark.parametrize(("text", "statements"), CASES.values(), ids=CASES)
def test_it_means_the_same(text, statements):
    def outcomes(tree):
        notes = []
        names = {"note": lambda value: notes.append(value) or value}
        exec(compile(tree, "<case>", "exec"), names)
        return [names["f"](x) for x in (0, 3)], notes

    tree = ast.parse("def f(x):\n " + text.replace("\n", "\n "))
    expected = outcomes(tree)
    remove_copies(tree.body[0], fields={"field"})
    assert outcomes(tree) == expected
    assert sum(isinstance(node, ast.stmt) for node in ast.walk(tree)) - 1 == statements
