"""Which strategy to use, by the rules of Morales and Sucar's slide 77."""

from dataclasses import dataclass

_AT_ONCE = 1.0  # seconds
_MANY_CROSSINGS = 2.0  # paths for each state


@dataclass(frozen=True)
class Advice:
    strategy: str
    """A name that `search` takes."""
    reason: str


@dataclass(frozen=True)
class Evidence:
    tree_seconds: float
    """To visit every loop-free path; inf if the tree has no end in sight."""
    paths_per_state: float
    even: bool
    heuristic: str
    """"none", "useless", "overestimates" or "good"."""
    astar_finished: bool


def advise(seen: Evidence) -> Advice:
    crossings = seen.paths_per_state >= _MANY_CROSSINGS
    if seen.tree_seconds < _AT_ONCE:
        return Advice("museum", "the whole tree is so small that an exhaustive search ends at once")
    if seen.heuristic == "good":
        true = "the heuristic was not seen to overestimate"
        if seen.astar_finished:
            return Advice("astar", f"{true}, and A* with it ended within the trial")
        if crossings:
            return Advice("astar", f"{true}, and paths cross so often that remembering states pays")
        return Advice("idastar", f"{true}; paths seldom cross, so A* would fill memory to little purpose")
    blind = {
        "none": "there is no heuristic",
        "useless": "the heuristic was 0 wherever it was tried",
        "overestimates": "the heuristic overestimates, so A* may miss the cheapest path (see rumbo check)",
    }[seen.heuristic]
    if crossings:
        how = "breadth first, as all steps cost the same" if seen.even else "by uniform cost"
        return Advice(
            "bfs" if seen.even else "ucs",
            f"{blind}, and many paths cross: use dynamic programming, which expands each state once, {how}",
        )
    if seen.even:
        return Advice("ids", f"{blind}, paths seldom cross, and all steps cost the same: it needs no memory")
    return Advice("bnb:by=g", f"{blind}, paths seldom cross, and steps differ in cost")
