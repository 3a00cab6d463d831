"""What is read, and what is refused with its line."""

import pytest

from rumbo import FormatError, search
from tests.spaces.pddl.tasks import FERRY, crossing, crossing_cost

TASK = crossing(2)


def test_letter_case_and_comments_do_not_matter(read):
    result = search(read(FERRY.upper().replace("\n", " ; A (remark\r\n"), TASK.title()))
    assert result.cost == crossing_cost(2)
    assert result.actions[1:2] == ["(sail north south)"]


def test_without_a_metric_every_action_costs_one(read):
    assert search(read(FERRY, TASK.replace("(:metric minimize (total-cost))", ""))).cost == 7


def test_an_action_whose_cost_has_no_value_does_not_apply(read):
    assert search(read(FERRY, TASK.replace("(= (distance south north) 5)", ""))).status == "unsolvable"


def test_costs_may_have_decimals_and_keep_their_unit(read):
    problem = read(FERRY, crossing(2, "0.25"))
    assert search(problem).cost == 4.75
    assert search(problem, max_cost=4.75)
    assert not search(problem, max_cost=4.7)


def test_either_and_types_with_two_parents(read):
    domain = """(define (domain d) (:types boat car - object amphibian - boat amphibian - car plane)
      (:predicates (seen ?x)) (:action look :parameters (?x - (either boat plane)) :effect (seen ?x)))"""
    task = "(define (problem t) (:domain d) (:objects a - amphibian c - car p - plane) (:goal (and {})))"
    assert search(read(domain, task.format("(seen a) (seen p)"))).cost == 2
    assert search(read(domain, task.format("(seen c)"))).status == "unsolvable"


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("(moored ?p) (empty))", "(mored ?p) (empty))", 12, r"predicate 'mored' .*did you mean moored"),
        (
            "(and (aboard ?c) (m",
            "(and (aboard ?c ?p) (m",
            16,
            r"takes 1 argument, not 2: write \(aboard \?c\)",
        ),
        (
            ":precondition (moored ?from)",
            ":precondition (moored ?form)",
            8,
            r"variable '\?form' .*mean \?from",
        ),
        ("(?from ?to - port)", "(?from ?to - prot)", 7, "type 'prot' .*did you mean port"),
        (":precondition (moored", ":precondtion (moored", 8, "did you mean :precondition"),
        ("(:predicates", "(:predicate", 4, "did you mean :predicates"),
        ("(:action land", "(:action board", 14, "'board' is declared twice"),
        ("(distance ?from ?to))))", "(distance ?from ?to)))", 6, "never closed"),
        ("(distance ?from ?to))))", "(distance ?from ?to)))))", 17, "closes nothing"),
        ("(aboard ?c) (increase (total-cost) 1)", "(increase (total-cost) -1)", 13, "from 0 to"),
        (
            "(:action sail",
            "(:durative-action sail",
            6,
            "durative actions are not supported: :durative-action",
        ),
        (
            ":precondition (moored ?from)",
            ":precondition (> (distance ?from ?to) 1)",
            8,
            "numeric conditions .*: >",
        ),
        (":precondition (moored ?from)", ":precondition (= (distance ?from ?to) 1)", 8, "numeric fluents"),
        (":precondition (moored ?from)", ":precondition (at start (moored ?from))", 8, "temporal"),
        ("(increase (total-cost) (dis", "(decrease (total-cost) (dis", 9, "numeric effects .*: decrease"),
        (
            "(increase (total-cost) (distance ?from ?to))",
            "(increase (distance ?to ?to) 1)",
            9,
            "numeric effects",
        ),
        ("(increase (total-cost) 1))))", "(when (empty) (increase (total-cost) 1)))))", 17, "costs under"),
        ("(:action sail", "(:derived (empty) (not (empty))) (:action sail", 6, "cycle with a negation"),
        ("(:action sail", "(:derived (empty) (and)) (:action sail", 13, "'empty' is derived"),
    ],
)
def test_a_slip_in_the_domain(read, old, new, line, message):
    assert FERRY.count(old) == 1
    with pytest.raises(FormatError, match=message) as caught:
        read(FERRY.replace(old, new), TASK)
    assert (caught.value.file.endswith("domain.pddl"), caught.value.line) == (True, line)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("(at car1 south)", "(at car1 soutj)", 6, "object 'soutj' .*did you mean south"),
        ("(at car1 north)", "(at north car1)", 4, "'north' has the type port, but .* needs car"),
        ("south - port", "south - pert", 3, "type 'pert'"),
        ("(:domain ferry)", "(:domain barge)", 1, "not for 'ferry'"),
        ("(empty)", "(at 10 (empty))", 4, "timed initial literals"),
        ("(empty)", "(empty) (not (empty))", 4, "both true and false"),
        ("minimize (total-cost)", "minimize (total-time)", 7, "metrics other than"),
        ("(at car1 south)", "(preference p (at car1 south))", 6, "preferences"),
        ("(at car1 south)", "(not " * 200 + "(empty)" + ")" * 200, 6, "nest more than 100"),
    ],
)
def test_a_slip_in_the_task(read, old, new, line, message):
    with pytest.raises(FormatError, match=message) as caught:
        read(FERRY, TASK.replace(old, new))
    assert (caught.value.file.endswith("task.pddl"), caught.value.line) == (True, line)


@pytest.mark.parametrize("damaged", ["domain", "task"])
def test_a_word_that_is_lost_or_bracketed_never_gives_another_kind_of_error(read, damaged):
    words = {"domain": FERRY, "task": TASK}[damaged].replace("(", " ( ").replace(")", " ) ").split()
    refused = 0
    for at, word in enumerate(words):
        for replacement in ("", "()") if word not in "()" else ():
            text = " ".join([*words[:at], replacement, *words[at + 1 :]])
            try:
                search(read(*((text, TASK) if damaged == "domain" else (FERRY, text))), "bfs", compile=False)
            except FormatError:
                refused += 1
    assert refused > 50
