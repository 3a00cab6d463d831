"""Change one letter at a time, through a set of made-up words."""

import random
import string

from rumbo import Problem


def build(large):
    rng, length, count = random.Random(4), 5 if large else 3, 300_000 if large else 900
    words = {"".join(rng.choices(string.ascii_lowercase, k=length)) for _ in range(count)}
    words |= {"a" * length, "z" * length, "b" + "a" * (length - 1), "y" + "z" * (length - 1)}

    def neighbours(word):
        for i in range(len(word)):
            for letter in string.ascii_lowercase:
                candidate = word[:i] + letter + word[i + 1 :]
                if candidate != word and candidate in words:
                    yield candidate

    return Problem(start="a" * length, goal="z" * length, successors=neighbours)
