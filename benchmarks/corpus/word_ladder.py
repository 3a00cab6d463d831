"""Change one letter at a time, through a set of made-up words."""

import random
import string

from rumbo import Problem


def build(large):
    rng, length, letters = (
        random.Random(4),
        6 if large else 3,
        "abcdefghijkl" if large else string.ascii_lowercase,
    )
    words = {"".join(rng.choices(letters, k=length)) for _ in range(170_000 if large else 900)}

    def neighbours(word):
        for i in range(len(word)):
            for letter in string.ascii_lowercase:
                candidate = word[:i] + letter + word[i + 1 :]
                if candidate != word and candidate in words:
                    yield candidate

    return Problem(start=min(words), goal="z" * length if large else max(words), successors=neighbours)
