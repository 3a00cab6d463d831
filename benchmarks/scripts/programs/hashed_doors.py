"""A maze whose doors are open or shut by a hash. Breadth-first. It calls hashlib, so it cannot be compiled."""

from hashlib import sha256


def through_doors(room):
    x, y = room
    digest = sha256(f"maze {x} {y}".encode()).digest()
    for byte, (dx, dy) in zip(digest, [(1, 0), (0, 1), (-1, 0), (0, -1)]):
        if byte > 50:
            yield x + dx, y + dy


def searches(size=270):
    yield dict(start=(0, 0), is_goal=lambda room: min(room) >= size // 2, successors=through_doors)
