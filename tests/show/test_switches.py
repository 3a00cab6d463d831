"""The switches on which textbooks differ, as a trace shows them."""

from rumbo import Problem, search


def taken(result):
    return "".join(step.node.state for step in result.trace)


def test_breadth_first_and_uniform_cost_take_the_slides_order(lecture):
    assert taken(lecture("bfs")) == "IADBDAECEEBBFDFBFCEACM"
    assert taken(lecture("ucs")) == "IADEBDAEFCBEM"


def test_children(lecture):
    assert taken(lecture("dfs", children="reversed")) == "IDEFM"
    problem = Problem(start="s", goal="z", successors={"s": ["b", "c", "a"]})
    orders = {
        order: taken(search(problem, "bfs", children=order, trace=True)) for order in ("given", "sorted")
    }
    assert orders == {"given": "sbca", "sorted": "sabc"}


def test_ties(lecture):
    # At g = 10, F (by I D E) is older than E (by I A D).
    assert taken(lecture("ucs", ties="newest"))[7:9] == "EF"
    assert taken(lecture("ucs", ties="oldest"))[7:9] == "FE"


def test_pruning(lecture):
    seconds = {
        prune: format(lecture("bfs", prune=prune).trace, "compact").split(") (")[2]
        for prune in ("none", "cycles", "paths")
    }
    assert seconds == {"none": "D B D I", "cycles": "D B D", "paths": "D B"}


def test_testing_the_goal_when_generated_gives_up_the_claim():
    problem = Problem(start="S", goal="G", edges={"S": {"G": 9, "A": 2}, "A": {"G": 2}})
    early, late = (search(problem, "ucs", goal_test=when, trace=True) for when in ("generated", "taken"))
    assert (taken(early), early.cost, early.optimal) == ("SG", 9, False)
    assert (taken(late), late.cost, late.optimal) == ("SAG", 4, True)
