"""The default heuristic begins cheap, and gets stronger each time that the search has outlasted a trial.

Pattern databases are built with more and more effort. LM-cut joins them for a trial where its estimates are higher.
Trials and efforts are counted in work, of which a unit takes about 10 ns compiled, so that the plan and the counts do
not depend on the machine.
"""

from typing import NamedTuple

from rumbo.spaces.pddl.heuristics.catalogue import Catalogue, Choice


class Stage(NamedTuple):
    trial: int
    """The work of the search with the tables alone."""
    lead: float
    """By how many steps of a plan LM-cut must lead the tables to get a trial. It takes a hundred times as long."""
    trial_with_cuts: int


_MILLION = 1_000_000
FIRST_EFFORT = 40_000  # This is quick even interpreted, so a tiny task needs no machine code.
FAIR_EFFORT = 8 * _MILLION
_CLEAR_LEAD = 3  # steps
_TRIAL_WITH_A_CLEAR_LEAD = 300 * _MILLION
_STAGES = {
    FIRST_EFFORT: Stage(3 * _MILLION, float("inf"), 0),
    FAIR_EFFORT: Stage(22 * _MILLION, -1, 35 * _MILLION),
    50 * _MILLION: Stage(200 * _MILLION, _CLEAR_LEAD, 300 * _MILLION),
    300 * _MILLION: Stage(400 * _MILLION, _CLEAR_LEAD, 0),
}


def trial_steps(catalogue: Catalogue, choice: Choice, may_cut: bool) -> int | None:
    """How many nodes to take before moving on from this heuristic, or None to stay with it."""
    if choice.effort not in _STAGES:
        return None
    if _next_effort(catalogue, choice) is None and following(catalogue, choice, may_cut) is None:
        return None
    stage = _STAGES[choice.effort]
    work = stage.trial
    if choice.name == "both":
        work = stage.trial_with_cuts
        if catalogue.lead_of_cuts(Choice("patterns", choice.effort)) >= _CLEAR_LEAD:
            work = max(work, _TRIAL_WITH_A_CLEAR_LEAD)
    return max(1, int(work / catalogue.work_of_a_step(choice)))


def following(catalogue: Catalogue, choice: Choice, may_cut: bool) -> Choice | None:
    effort = _next_effort(catalogue, choice)
    lead = _STAGES[choice.effort if effort is not None else max(_STAGES)].lead
    if (
        may_cut
        and choice.name == "patterns"
        and lead < float("inf")
        and catalogue.lead_of_cuts(choice) >= lead
    ):
        return Choice("both", choice.effort)
    return None if effort is None else Choice("patterns", effort)


def _next_effort(catalogue: Catalogue, choice: Choice) -> int | None:
    encoding = catalogue.encoding
    if not any(map(encoding.is_stored, encoding.goal)):  # Patterns know nothing of derived goals.
        return None
    return next((effort for effort in _STAGES if effort > choice.effort), None)
