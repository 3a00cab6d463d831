"""Russell and Norvig's road map of Romania: from Arad to Bucharest.

The roads, in kilometres, and the straight-line distances to Bucharest are those of Stuart Russell and Peter Norvig,
Artificial Intelligence: A Modern Approach, third edition (Prentice Hall, 2010), chapter 3.
"""

from rumbo import Problem
from rumbo.core.names import require_known

ROADS = {
    "Arad": {"Sibiu": 140, "Timisoara": 118, "Zerind": 75},
    "Bucharest": {"Fagaras": 211, "Giurgiu": 90, "Pitesti": 101, "Urziceni": 85},
    "Craiova": {"Drobeta": 120, "Pitesti": 138, "Rimnicu Vilcea": 146},
    "Drobeta": {"Craiova": 120, "Mehadia": 75},
    "Eforie": {"Hirsova": 86},
    "Fagaras": {"Bucharest": 211, "Sibiu": 99},
    "Giurgiu": {"Bucharest": 90},
    "Hirsova": {"Eforie": 86, "Urziceni": 98},
    "Iasi": {"Neamt": 87, "Vaslui": 92},
    "Lugoj": {"Mehadia": 70, "Timisoara": 111},
    "Mehadia": {"Drobeta": 75, "Lugoj": 70},
    "Neamt": {"Iasi": 87},
    "Oradea": {"Sibiu": 151, "Zerind": 71},
    "Pitesti": {"Bucharest": 101, "Craiova": 138, "Rimnicu Vilcea": 97},
    "Rimnicu Vilcea": {"Craiova": 146, "Pitesti": 97, "Sibiu": 80},
    "Sibiu": {"Arad": 140, "Fagaras": 99, "Oradea": 151, "Rimnicu Vilcea": 80},
    "Timisoara": {"Arad": 118, "Lugoj": 111},
    "Urziceni": {"Bucharest": 85, "Hirsova": 98, "Vaslui": 142},
    "Vaslui": {"Iasi": 92, "Urziceni": 142},
    "Zerind": {"Arad": 75, "Oradea": 71},
}
STRAIGHT_TO_BUCHAREST = {
    "Arad": 366, "Bucharest": 0, "Craiova": 160, "Drobeta": 242, "Eforie": 161, "Fagaras": 176, "Giurgiu": 77,
    "Hirsova": 151, "Iasi": 226, "Lugoj": 244, "Mehadia": 241, "Neamt": 234, "Oradea": 380, "Pitesti": 100,
    "Rimnicu Vilcea": 193, "Sibiu": 253, "Timisoara": 329, "Urziceni": 80, "Vaslui": 199, "Zerind": 374,
}  # fmt: skip


def build(start: str = "Arad", goal: str = "Bucharest") -> Problem:
    require_known(ROADS, start, goal)
    heuristic = STRAIGHT_TO_BUCHAREST if goal == "Bucharest" else None
    return Problem(start=start, goal=goal, edges=ROADS, reverse_edges=ROADS, heuristic=heuristic)


problem = build()
