"""The default heuristic begins cheap, and gets stronger each time that the search has outlasted a trial.

Trials and efforts are counted in work, of which a unit takes about 10 ns compiled. So the same task gives the same
counts and the same plan on any machine.
"""

from random import Random

from rumbo.spaces.pddl.heuristics.base import UNREACHED
from rumbo.spaces.pddl.heuristics.catalogue import Catalogue, Choice

FIRST_EFFORT = 8_000_000
# For each effort on pattern databases: the work of the search with them, and the effort that follows.
_STAGES = {
    0: (8_000_000, FIRST_EFFORT),
    FIRST_EFFORT: (25_000_000, 50_000_000),
    50_000_000: (150_000_000, 300_000_000),
}
_STATES_COMPARED = 6


def trial_steps(catalogue: Catalogue, choice: Choice) -> int | None:
    """How many nodes to take before moving on from this heuristic. None for the last."""
    if choice.effort not in _STAGES:
        return None
    return max(1, int(_STAGES[choice.effort][0] / catalogue.work_of_a_step(choice)))


def next_patterns(choice: Choice) -> Choice:
    return Choice("patterns", _STAGES[choice.effort][1])


def lead_of_lm_cut(catalogue: Catalogue, choice: Choice) -> float:
    """By how many steps of a plan LM-cut is above the pattern databases, near the start."""
    patterns, cuts = catalogue.plain(choice).heuristic, catalogue.plain(Choice("lmcut")).heuristic
    samples = catalogue.samples(10, Random(1), 30)
    pairs = [
        (patterns.value(facts), cuts.value(facts))
        for facts in samples[:: len(samples) // _STATES_COMPARED + 1]
    ]
    pairs = [pair for pair in pairs if UNREACHED not in pair]
    return sum(cut - pattern for pattern, cut in pairs) / max(1, len(pairs))
