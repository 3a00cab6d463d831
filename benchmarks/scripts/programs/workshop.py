"""The quickest way to craft an order from raw materials. Dijkstra, on tuples of counts and a table of recipes."""

ITEMS = ["log", "plank", "ore", "ingot", "nail", "crate"]
RECIPES = [
    {"minutes": 4, "uses": {}, "makes": {"log": 1}},
    {"minutes": 6, "uses": {}, "makes": {"ore": 2}},
    {"minutes": 2, "uses": {"log": 1}, "makes": {"plank": 3}},
    {"minutes": 5, "uses": {"ore": 3, "log": 1}, "makes": {"ingot": 2}},
    {"minutes": 1, "uses": {"ingot": 1}, "makes": {"nail": 5}},
    {"minutes": 3, "uses": {"plank": 4, "nail": 6}, "makes": {"crate": 1}},
]
SHELF = 17


def craft(stock):
    have = dict(zip(ITEMS, stock))
    for recipe in RECIPES:
        if all(have[item] >= count for item, count in recipe["uses"].items()):
            after = tuple(
                have[item] - recipe["uses"].get(item, 0) + recipe["makes"].get(item, 0) for item in ITEMS
            )
            if max(after) <= SHELF:
                yield after, recipe["minutes"]


def searches(size=10):
    yield dict(start=(0,) * len(ITEMS), is_goal=lambda stock: stock[-1] >= size, edges=craft)
