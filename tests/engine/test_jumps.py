"""Random trees of jumps are followed as trees, run as the Python written for them, and run as machine code."""

import ctypes
import random

from rumbo.engine.code import Block, If, Leave, Loop, indent, low_level_lines
from rumbo.engine.native.loader import load
from rumbo.engine.weave.jumps import python_lines

TOSS = "luck = luck * 48271 % 2147483647"
HEADS = "(luck % 10 < 7)"


def random_code(rng, labels, depth):
    """Each step leaves its mark on `trail`, so that two runs with the same trail took the same way."""
    steps = [f"trail = (trail * 31 + {rng.randrange(1000)}) % 1000003"] * rng.randrange(2)
    label, choice = object(), rng.randrange(4) if depth else 0
    if choice == 0:
        return [*steps, Leave(rng.choice(labels))] if rng.random() < 0.8 else steps
    if choice == 1:
        arms = [random_code(rng, labels, depth - 1) for _ in range(2)]
        return [*steps, TOSS, If(HEADS, *arms), *random_code(rng, labels, depth - 2 if depth > 1 else 0)]
    inner = random_code(rng, [*labels, label, label], depth - 1)
    if choice == 2:
        return [*steps, Block(label, inner), *random_code(rng, labels, depth - 1)]
    return [
        *steps,
        Loop("while True:", [Block(label, [TOSS, If(HEADS, inner, [Leave(rng.choice(labels))])])]),
    ]


def follow(code, names):
    """The label that the code jumps to, if any."""
    for node in code:
        label = None
        if isinstance(node, str):
            exec(node, names)
        elif isinstance(node, Leave):
            label = node.label
        elif isinstance(node, If):
            label = follow(node.body if eval(node.test, names) else node.orelse, names)
        elif isinstance(node, Loop):
            while label is None:
                label = follow(node.body, names)
        elif (label := follow(node.body, names)) is node.label:
            label = None
        if label is not None:
            return label


def test_both_texts_go_where_the_tree_does():
    trees = {}
    for seed in range(200):
        end = object()
        trees[f"f{seed}"] = ["trail = 1", Block(end, random_code(random.Random(seed), [end], 6))]
    source = "\n".join(
        line
        for name, tree in trees.items()
        for line in [f"def {name}(luck: int) -> int:", *low_level_lines([*tree, "return trail"])]
    )
    addresses = load([source], list(trees))
    for name, tree in trees.items():
        compiled = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(addresses[name])
        text = "\n".join(["if True:", *indent(python_lines(tree))])
        for luck in (1, 22, 333):
            followed, run = {"luck": luck}, {"luck": luck}
            follow(tree, followed)
            exec(text, run)
            assert run["trail"] == compiled(luck) == followed["trail"], name
