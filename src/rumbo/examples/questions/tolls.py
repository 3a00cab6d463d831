"""Minutes against tolls: try --budget none,6 for the fastest route within a price, and --pareto for them all."""

from rumbo import Problem

ROADS = {  # each with its (minutes, toll)
    "Home": [("Bridge", (10, 4)), ("Village", (20, 0))],
    "Village": [("Bridge", (5, 0)), ("Pass", (35, 0))],
    "Bridge": [("Tunnel", (10, 5)), ("Pass", (25, 1))],
    "Tunnel": [("Coast", (10, 0))],
    "Pass": [("Coast", (20, 0))],
}

problem = Problem(start="Home", goal="Coast", edges=ROADS)
