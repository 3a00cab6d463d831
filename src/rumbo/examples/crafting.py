"""Crafting with alternative recipes, some of which undo each other: the quickest way to make a thing."""

from rumbo import AndOr
from rumbo.core.names import require_known

# item: [(how, minutes, ingredients)]. An ingredient is named once for each that is used up.
RECIPES = {
    "lantern": [("assemble", 2, ["frame", "pane", "pane", "light"])],
    "frame": [("forge", 6, ["ingot", "ingot"]), ("carve", 9, ["plank", "plank", "nail"])],
    "light": [("fill", 1, ["oil", "wick"]), ("dip", 4, ["wax", "wick"])],
    "pane": [("melt", 5, ["sand", "charcoal"]), ("buy", 12, [])],
    "ingot": [("melt down", 1, ["nail", "nail"]), ("smelt", 4, ["ore", "charcoal"])],
    "nail": [("hammer", 1, ["ingot"])],
    "plank": [("saw", 2, ["log"])],
    "charcoal": [("burn", 3, ["log"])],
    "wick": [("twist", 1, ["flax"])],
    "oil": [("press", 2, ["olives"])],
    "olives": [],
}
IN_STOCK = {"log", "ore", "sand", "flax", "wax"}


def build(start: str = "lantern") -> AndOr:
    require_known(RECIPES.keys() | IN_STOCK, start)
    return AndOr(start=start, options=RECIPES, is_solved=IN_STOCK)


problem = build()
