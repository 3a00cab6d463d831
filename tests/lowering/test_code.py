"""Jumps become Python's `break` and `continue`: random trees are run as trees, and as the text written for them."""

import random

from rumbo.native.lowering.emit.code import Assign, Block, Code, If, Jump, Loop, render


def code_of(*nodes):
    code = Code()
    code += nodes
    return code


def random_code(rng, labels, depth):
    step, label, choice = f"note({rng.randrange(1000)})", object(), rng.randrange(4) if depth else 0
    steps = [step] * rng.randrange(2)
    if choice == 0:
        return code_of(*steps, Jump(rng.choice(labels)))
    if choice == 1:
        return code_of(*steps, If("toss()", *(random_code(rng, labels, depth - 1) for _ in range(2))))
    inner = random_code(rng, [*labels, label, label], depth - 1)
    if choice == 2:
        return code_of(*steps, Block(label, inner), *random_code(rng, labels, depth - 1))
    return code_of(*steps, Loop(label, code_of(If("toss()", inner, code_of(Jump(rng.choice(labels)))))))


def follow(code, names):
    for node in code:
        if isinstance(node, str):
            eval(node, names)
        elif isinstance(node, Jump):
            return node.label
        elif isinstance(node, If):
            return follow(node.then if names["toss"]() else node.otherwise, names)
        else:
            while (label := follow(node.body, names)) is node.label and isinstance(node, Loop):
                pass
            if label is not node.label:
                return label


def test_text_goes_where_the_tree_does():
    for seed in range(400):
        end = object()
        tree = code_of(Block(end, random_code(random.Random(seed), [end], 6)), "note(-1)")
        runs = []
        for as_text in (False, True):
            rng, notes = random.Random(seed), []
            names = {"note": notes.append, "toss": lambda rng=rng: rng.random() < 0.7}
            exec("\n".join(["if True:", *render(tree)]), names) if as_text else follow(tree, names)
            runs.append(notes)
        assert runs[0] == runs[1], seed


def test_what_nothing_reads_is_left_out():
    lines = render(code_of(Assign("t1", "5"), Assign("t2", "t1"), Assign("t3", "t1"), "return t3"))
    assert [line.strip() for line in lines] == ["t1 = 5", "t3 = t1", "return t3"]
