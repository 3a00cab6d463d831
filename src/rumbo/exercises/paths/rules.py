"""Each strategy for paths in words, exact enough to leave a student one right trace."""

from dataclasses import dataclass
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.text import number

_AGENDA = (
    "The agenda begins with the start. At each step take its first node. If that is a goal, stop. "
    "Otherwise generate its successors."
)
_PATH = (
    "Go depth first. At each step extend the path by the next successor of its last node that is not dropped, "
    "and where none is left, go back a node. List a dropped successor in its parent's row."
)
_VALUES = {"g": "g", "h": "h", "f": "f = g + h"}
_TIES = {
    "oldest": "Among equal values, the node that was generated first goes first.",
    "newest": "Among equal values, the successors of the latest step go first, in the order of their generation.",
    "g": "Among equal values, the node that was generated last goes first.",
    "h": "Among equal values, the lower g goes first, and then the node that was generated last.",
    "f": "Among equal values, the higher g goes first, and then the node that was generated last.",
}


@dataclass
class Description:
    title: str
    rules: list[str]
    informed: bool = False
    """Whether it uses the heuristic."""
    ranked_by: str | None = None
    """Which of "g", "h" and "f" sorts the agenda, if one does."""
    has_agenda: bool = True
    """False for the strategies that hold only their current path, and for SMA*."""
    foil: str = "ucs"
    """Another strategy. An exercise is worth doing if the two find paths of different costs."""


def described(strategy: Any) -> Description:
    """The rules of the strategy, apart from those for ties and for repeated states."""
    match strategy.name:
        case "bfs":
            return Description("Breadth-first search", [_AGENDA, "Successors go to the back of the agenda."])
        case "dfs":
            order = (
                "sorted by h, with equals in their own order" if strategy.ordered else "the first one first"
            )
            rule = f"Successors go to the front of the agenda, {order}."
            return Description("Depth-first search", [_AGENDA, rule], informed=strategy.ordered)
        case "ucs":
            return _best_first("Uniform-cost search", "g", "bfs")
        case "greedy":
            return _best_first("Greedy best-first search", "h", "ucs")
        case "astar" if not strategy.anytime and strategy.weight == 1:
            return _best_first("A*", "f", "greedy")
        case "astar":
            return _weighted(strategy)
        case "beam" | "hill":
            return _beam(strategy)
        case "bnb" if not strategy.depth_first:
            return _best_first("Branch and bound", strategy.by, "greedy" if strategy.by == "f" else "bfs")
        case "bnb" | "museum" | "ids" | "idastar":
            return _without_agenda(strategy)
        case "focal":
            return _focal(strategy)
        case "smastar":
            return _bounded_memory(strategy)
        case "bidirectional":
            return _both_ends()
        case "bellman-ford":
            return _bellman_ford()
        case "climb" | "anneal":
            raise ProblemError(
                f"there is no exercise in {strategy}: it goes by chance, so it has no one right trace"
            )
    raise ProblemError(
        f"there is no exercise in {strategy}: Rumbo cannot state its rules for working by hand"
    )


def tie_rule(description: Description, ties: str | None) -> list[str]:
    return [_TIES[ties or description.ranked_by]] if description.ranked_by else []


def pruning_rule(strategy: Any, description: Description, prune: str) -> str:
    if prune == "none":
        return "No successor is dropped for repeating a state."
    if prune == "cycles":
        return "Drop a successor whose state is already on its own path."
    unless = " A node that fell out of the beam does not count." if strategy.name in ("beam", "hill") else ""
    if not description.has_agenda:
        return _seen_rule(strategy)
    if not getattr(strategy, "reopen", True):
        return (
            "Drop a successor whose state was taken already, or waits on the agenda with a g that is no higher. "
            "If the new g is lower, the waiting node is dropped instead."
        )
    if strategy.name == "bellman-ford":
        return (
            "Drop a successor whose state has been on the agenda before with a g that is no higher. If the new g is "
            "lower, the new node joins, and any waiting node whose path goes through the old one is dropped."
        )
    if description.ranked_by not in ("g", "f"):
        return "Drop a successor whose state has been on the agenda before." + unless
    return (
        "Drop a successor whose state has been on the agenda before with a g that is no higher. If the new g is lower, "
        "the new node joins the agenda, even if the old one was taken already; an old one that still waits is dropped."
        + unless
    )


def _seen_rule(strategy: Any) -> str:
    measure = "in no more steps" if strategy.name == "ids" else "with a g that is no higher"
    when = " in this round" if strategy.name in ("ids", "idastar") else ""
    return f"Drop a successor whose state is on its own path, or was entered before{when} {measure}."


def _best_first(title: str, by: str, foil: str) -> Description:
    rule = f"The agenda is sorted by {_VALUES[by]}, the lowest first."
    return Description(title, [_AGENDA, rule], by != "g", by, foil=foil)


def _weighted(strategy: Any) -> Description:
    rules = [_AGENDA, f"The agenda is sorted by the value g + {number(strategy.weight)}·h, the lowest first."]
    if strategy.anytime:
        rules[0] = (
            "The agenda begins with the start. At each step take its first node. If that is a goal, note its cost. "
            "Otherwise generate its successors. Stop when the agenda is empty."
        )
        rules.append(
            "Once a goal is noted, drop each node whose g + h is not below the lowest cost noted, "
            "when it is generated or when its turn comes."
        )
    return Description(
        "Anytime weighted A*" if strategy.anytime else "Weighted A*", rules, True, "f", foil="greedy"
    )


def _beam(strategy: Any) -> Description:
    width = getattr(strategy, "width", 1)
    title = "Hill climbing" if strategy.name == "hill" else f"Beam search of width {width}"
    description = _best_first(title, strategy.by, "ucs")
    if getattr(strategy, "layers", False):
        description.rules[1] = (
            f"Go level by level. When all the nodes of a level are taken, sort their successors by "
            f"{_VALUES[strategy.by]}, the lowest first. The first {width} are the next level, and the others fall "
            "out of the beam."
        )
    else:
        kept = "node stays" if width == 1 else f"{width} nodes stay"
        description.rules.append(f"After each step only its first {kept}; the others fall out of the beam.")
    return description


def _without_agenda(strategy: Any) -> Description:
    if strategy.name == "ids":
        rule = (
            "Search in rounds, each from the start, with the bounds 0, 1, 2 and so on. A path with as many moves "
            "as the bound is not extended. Stop when the path ends in a goal."
        )
        return Description("Iterative deepening", [_PATH, rule], has_agenda=False)
    if strategy.name == "idastar":
        rule = (
            "Search in rounds, each from the start, and drop a node whose f = g + h is over the round's bound. "
            "The first bound is the start's f, and each later one is the lowest f that was over the last. "
            "A successor that is dropped for repeating a state does not count for that. "
            "Stop when the path ends in a goal."
        )
        return Description("IDA*", [_PATH, rule], informed=True, has_agenda=False, foil="greedy")
    rules = [_PATH, "When the path ends in a goal, note its cost and go back. Stop when no path is left."]
    if strategy.name == "museum":
        return Description("British Museum search", rules, has_agenda=False, foil="dfs")
    rules.append(f"Drop a successor whose {_VALUES[strategy.by]} is not below the lowest cost noted.")
    return Description(
        "Depth-first branch and bound", rules, strategy.by == "f", has_agenda=False, foil="dfs"
    )


def _focal(strategy: Any) -> Description:
    rules = [
        "The agenda begins with the start. At each step take a node. If it is a goal, stop. Otherwise generate its "
        "successors.",
        "The floor is the lowest f = g + h on the agenda, or the floor of the step before if that is higher. Of the "
        f"nodes whose f is at most {number(1 + strategy.epsilon)} times the floor, take the one with the lowest h.",
    ]
    return Description("Focal search", rules, True, "h", foil="greedy")


def _bounded_memory(strategy: Any) -> Description:
    most = strategy.max_nodes
    rules = [
        f"Memory holds a tree of at most {most} nodes, and each of them notes a value for every successor that is not "
        "held. The first step makes the start, whose value is its h.",
        "At each step make the noted successor of the lowest value. Among equals choose the deepest, then one whose "
        "parent's notes changed last, then the first. If it is a goal, stop.",
        "Otherwise note for each of its successors g + h, or its own value if that is higher. Leave out one whose "
        f"path would have more than {most} nodes. A leaf with no notes counts as ∞.",
        "If memory is full, first forget a leaf other than the new node's parent: the one whose lowest note is "
        "highest, among equals the shallowest, then the one whose notes changed last. Its parent notes that "
        "value for it. List it in the row before.",
    ]
    return Description("SMA*", rules, informed=True, has_agenda=False, foil="greedy")


def _bellman_ford() -> Description:
    rules = [
        "The agenda begins with the start. At each step take its first node, and generate its successors, even if "
        "it is a goal. They go to the back of the agenda.",
        "Stop when the agenda is empty. The answer is the cheapest goal that was taken.",
    ]
    return Description("Bellman-Ford", rules, foil="bfs")


def _both_ends() -> Description:
    rules = [
        "There are two agendas, each sorted by g. One begins with the start. The other begins with the goal, and "
        "follows the edges backwards. Write them as one list, and mark the nodes that come from the goal.",
        "The side with fewer nodes waiting has the turn; among equals the side that has taken fewer, and then the "
        "start's. It takes its first node and generates its successors. A turn is one step, and one more for every "
        "16 steps before it.",
        "When a node joins one agenda and the other side has reached its state, the two paths meet. Stop when either "
        "agenda is empty, or the g of their first nodes add up to the cost of the cheapest meeting or more.",
    ]
    return Description("Bidirectional search", rules, ranked_by="g", foil="bfs")
