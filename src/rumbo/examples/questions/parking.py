"""A cost for stopping: drive along a street, and park where the drive and the walk take the least time."""

from rumbo import Problem

SHOP, FREE_PLACES = 14, [2, 9, 16, 25]

problem = Problem(
    start=0,
    goals=FREE_PLACES,
    successors=lambda place: [place + 1] if place < 30 else [],
    goal_cost=lambda place: 5 * abs(place - SHOP),  # Walking is five times as slow.
)
