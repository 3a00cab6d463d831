import csv
import math
from functools import cache

import pytest

from rumbo import search
from rumbo.spaces import read_graph


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"))


def test_graphs(shared_data):
    read = cache(read_graph)
    for row in rows(shared_data / "graphs" / "answers.tsv"):
        weight = False if row["weight"] == "-" else row["weight"]
        graph = read(shared_data / "graphs" / row["file"], row["directed"] == "true", weight)
        result = search(graph.problem(graph.node(row["start"]), graph.node(row["goal"])))
        assert (result.cost if result else math.inf) == pytest.approx(float(row["cost"])), row


@pytest.mark.parametrize("name", ["NY.gr.gz", "rome99.gr", "piedmont.graphml"])
def test_roads(shared_data, name):
    graph = read_graph(shared_data / "roads" / name)
    answers = rows(shared_data / "roads" / f"{name.split('.')[0]}.answers.tsv")
    pairs = [(graph.node(row["source"]), graph.node(row["target"])) for row in answers]
    costs = pytest.approx([float(row["cost"]) for row in answers])
    assert [result.cost for result in graph.paths(pairs)] == costs
    assert graph.prepare().hierarchy is not None
    results = graph.paths(pairs)
    assert [result.cost for result in results] == costs
    for result in results[:10]:
        steps = zip(result.path, result.path[1:], strict=False)
        walked = sum(min(cost for end, cost in graph.neighbours(tail) if end == head) for tail, head in steps)
        assert walked == pytest.approx(result.cost)
