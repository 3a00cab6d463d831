"""Minutes on foot, where the way up is slower than the way down: try --distances to-goal."""

from rumbo import Problem

TRAILS = {
    "Summit": {"Hut": 30, "Lake": 50},
    "Hut": {"Summit": 70, "Lake": 15, "Village": 45},
    "Lake": {"Summit": 120, "Hut": 25, "Village": 20},
    "Village": {"Hut": 100, "Lake": 55},
}

problem = Problem(start="Summit", goal="Village", edges=TRAILS)
