"""A memo: the ground of an endless cave is worked out from that of its neighbours, and kept in a dict."""


def build(large):
    target, known = (40, 600) if large else (5, 12), {}

    def ground(x, y):
        if (x, y) not in known:
            mixed = 911 * x + 577 * y if x == 0 or y == 0 else ground(x - 1, y) * ground(x, y - 1)
            known[x, y] = (mixed + 4111) % 30011
        return known[x, y]

    def edges(state):
        x, y, tool = state
        for other in range(3):
            if other not in (tool, ground(x, y) % 3):
                yield (x, y, other), 5
        for near_x, near_y in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= near_x < 120 and near_y >= 0 and ground(near_x, near_y) % 3 != tool:
                yield (near_x, near_y, tool), 1

    return {"start": (0, 0, 0), "is_goal": lambda state: state[:2] == target, "edges": edges}, lambda: len(
        known
    )
