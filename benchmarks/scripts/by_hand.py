"""The loops that a person would write in place of using Rumbo. Each gives the cost and the path.

They test for the goal as early as Rumbo does, and prefer the lower estimate on a tie as it does, so that neither
side wins by expanding far fewer states.
"""

from collections import deque
from heapq import heappop, heappush


def solve(start, is_goal, successors=None, edges=None, heuristic=None):
    if successors:
        return breadth_first(start, is_goal, successors)
    if heuristic:
        return astar(start, is_goal, edges, heuristic)
    return dijkstra(start, is_goal, edges)


def path_to(state, parent):
    path = []
    while state is not None:
        path.append(state)
        state = parent[state]
    return path[::-1]


def breadth_first(start, is_goal, successors):
    if is_goal(start):
        return 0, [start]
    parent = {start: None}
    queue = deque([start])
    while queue:
        state = queue.popleft()
        for child in successors(state):
            if child not in parent:
                parent[child] = state
                if is_goal(child):
                    path = path_to(child, parent)
                    return len(path) - 1, path
                queue.append(child)
    return None, None


def dijkstra(start, is_goal, edges):
    best, parent = {start: 0}, {start: None}
    heap, count = [(0, 0, start)], 0
    while heap:
        cost, _, state = heappop(heap)
        if cost > best[state]:
            continue
        if is_goal(state):
            return cost, path_to(state, parent)
        for child, step in edges(state):
            total = cost + step
            known = best.get(child)
            if known is None or total < known:
                best[child], parent[child] = total, state
                count += 1
                heappush(heap, (total, count, child))
    return None, None


def astar(start, is_goal, edges, heuristic):
    best, parent = {start: 0}, {start: None}
    heap, count = [(0, 0, 0, 0, start)], 0
    while heap:
        _, _, _, cost, state = heappop(heap)
        if cost > best[state]:
            continue
        if is_goal(state):
            return cost, path_to(state, parent)
        for child, step in edges(state):
            total = cost + step
            known = best.get(child)
            if known is None or total < known:
                best[child], parent[child] = total, state
                count += 1
                estimate = heuristic(child)
                heappush(heap, (total + estimate, estimate, count, total, child))
    return None, None
