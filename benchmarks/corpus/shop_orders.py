"""Crafting, with a dict of stock for the state and a sorted tuple of its items for the key."""

from rumbo import Problem

RECIPES = {
    "chop": {"time": 4, "makes": {"wood": 1}},
    "plank": {"time": 1, "uses": {"wood": 1}, "makes": {"plank": 4}},
    "stick": {"time": 1, "uses": {"plank": 2}, "makes": {"stick": 4}},
    "pick": {"time": 1, "uses": {"plank": 3, "stick": 2}, "makes": {"pick": 1}},
    "mine": {"time": 4, "tools": ["pick"], "makes": {"stone": 1}},
    "furnace": {"time": 1, "uses": {"stone": 8}, "makes": {"furnace": 1}},
}


def crafts(stock):
    for name, recipe in RECIPES.items():
        uses = recipe.get("uses", {})
        if all(stock.get(tool) for tool in recipe.get("tools", [])) and all(
            stock.get(k, 0) >= n for k, n in uses.items()
        ):
            after = dict(stock, **{k: stock[k] - n for k, n in uses.items()})
            for item, count in recipe["makes"].items():
                after[item] = after.get(item, 0) + count
            yield {k: n for k, n in after.items() if n}, recipe["time"], name


def build(large):
    item, count = ("furnace", 4) if large else ("stone", 1)
    return Problem(
        start={},
        is_goal=lambda s: s.get(item, 0) >= count,
        edges=crafts,
        key=lambda s: tuple(sorted(s.items())),
    )
