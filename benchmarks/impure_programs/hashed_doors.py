"""A library's call in every step: a hash of each room says which of its doors are open."""

import hashlib

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def successors(room):
    row, column = room
    digest = hashlib.md5(f"vault{row},{column}".encode()).hexdigest()
    return [
        (row + down, column + right)
        for letter, (down, right) in zip(digest, STEPS, strict=False)
        if letter > "2" and row + down >= 0 and column + right >= 0
    ]


def build(large):
    far = 700 if large else 20
    return {"start": (0, 0), "is_goal": lambda room: sum(room) == far, "successors": successors}, lambda: None
