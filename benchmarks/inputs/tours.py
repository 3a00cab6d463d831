"""Made-up cities. The jobs import this too, so it loads no library that would count in their memory."""

import random

TOURS = {"burma14": 14, "ulysses16": 16, "gr17": 17, "gr21": 21, "ulysses22": 22, "gr24": 24, "fri26": 26,
         "bays29": 29, "att48": 48, "berlin52": 52}  # fmt: skip


def tsplib(count, seed):
    """The text of a TSPLIB file of random cities."""
    rng = random.Random(seed)
    rows = [f"{city} {rng.uniform(0, 1000)} {rng.uniform(0, 1000)}\n" for city in range(1, count + 1)]
    return "EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n" + "".join(rows)
