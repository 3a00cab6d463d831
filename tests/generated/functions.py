"""Compiles generated functions, and compares them with Python.

For a long run: python -m tests.generated.functions --seconds 240
"""

import contextlib
import random
import traceback
import warnings
from collections import Counter, defaultdict

from rumbo.core.errors import CompileError
from rumbo.lowering.model import kinds
from tests.generated.campaign import Finding, TooLarge, bounded, main
from tests.generated.language import PYTHON, function_source
from tests.generated.world import NAMES
from tests.lowering.agreement import define, lower, shown

SAMPLES = [
    (0, 1, 0.0, (), ""),
    (5, -3, 2.5, (4, 0, -2), "ab a"),
    (-9, 2, -0.75, (7, 7, 1, 12, 3), "b,A 12 b"),
    (1, 1, 1.0, (1, 2), "7"),
    (2, 0, 1e3, (3, 1, 2, 0), " a\nb"),
    (3, 7, -3.0, (2, 5, 1), "ab"),
]
WIDE_SAMPLES = [
    *SAMPLES[1:4],
    (2**64, -(2**63) - 1, 1e19, (2**64, 0, -(2**70)), "a"),
    (-(3**50), 2**63, 0.5, (2**63, 1), "-1"),
]
BATCH = 8
# Now and then a value of one of these kinds stands in for another. Python may take it, or raise a TypeError.
MISTAKEN = [
    "int",
    "bool",
    "float",
    "number",
    "maybe",
    "str",
    "bytes",
    "pair",
    "point",
    "level",
    "scalar",
    "range",
]
MISTAKEN += ["list_int", "tuple_int", "set_int", "dict_int", "iter_int"]


def _outcome(action, *arguments):
    try:
        return "value", shown(action(*arguments))
    except CompileError:
        raise
    except Exception as error:
        return "exception", type(error)


def _with_sorted_dicts(outcome):
    """A dict that is filled from a set may be in any order, since compiled code refuses to read that order."""
    if not isinstance(outcome, tuple | list):
        return outcome
    parts = [_with_sorted_dicts(part) for part in outcome]
    if len(parts) == 2 and parts[0] in (dict, Counter, defaultdict):
        parts[1].sort(key=repr)
    return parts


class Case:
    """A generated function, with what Python makes of each sample."""

    def __init__(self, body, samples):
        self.body, self.samples, self.source = body, samples, function_source(body)
        self.function = define(self.source, **NAMES)
        with bounded(max_bits=1000):
            for sample in samples:
                with contextlib.suppress(Exception):
                    self.function(sample)
        # Tracing writes a frame's locals back into their cells, so the answers come from a run without it.
        self.expected = [_outcome(self.function, sample) for sample in samples]

    def lowered(self):
        program = lower(self.function, samples=self.samples)
        if kinds.UNSPELT in kinds.parts(program.entries["0"].result.kind):
            raise CompileError("the result holds formatted text, which only an action may")
        return program

    def compare(self, program, name, counts):
        """Give the first way in which the compiled function is wrong, as its sort and its details."""
        for sample, expected in zip(self.samples, self.expected, strict=True):
            try:
                found = _outcome(program.call, name, sample)
            except CompileError as error:
                if "but Python does not" in error.message:
                    return "false exception", f"x = {sample!r}\n{error.message}"
                counts["calls stopped at a limit"] += 1
                continue
            if "set" in self.source:
                found, expected = _with_sorted_dicts(found), _with_sorted_dicts(expected)
            if found != expected:
                sort = f"{found[0]} in place of {expected[0]}"
                return sort, f"x = {sample!r}\nPython:   {expected[1]}\ncompiled: {found[1]}"
            counts[f"calls with the same {found[0]}"] += 1
        return None

    def check_alone(self, counts):
        try:
            program = self.lowered().load()
        except CompileError:
            return None
        except Exception as error:
            return f"crash with {type(error).__name__}", traceback.format_exc(-3)
        return self.compare(program, "0", counts)


def _case(body, samples):
    """None if the program is no fair test, such as one that has `:=` where Python forbids it."""
    try:
        return Case(body, samples)
    except (SyntaxError, TooLarge):
        return None


def _finding(case, fault):
    def check(body):
        smaller = _case(body, case.samples)
        return smaller and smaller.check_alone(Counter())

    def still_fails(body):
        found = check(body)
        return found and found[0] == fault[0]

    if not still_fails(case.body):
        return Finding(case.source, f"{fault[0]}, but only beside the others of its seed", fault[1])
    body = PYTHON.shrink(case.body, still_fails)
    return Finding(function_source(body), *check(body))


def _random_sample(rng):
    a, b, *row = (rng.randint(-4, 8) for _ in range(rng.randint(2, 7)))
    word = "".join(rng.choices("aab, 1A", k=rng.randint(0, 5)))
    return a, b, rng.randint(-20, 20) / rng.choice([1, 2, 10]), tuple(row), word


def check_seed(seed, counts):
    """Compile one batch of functions as a single program, and yield what is wrong with them."""
    rng = random.Random(seed)
    samples = (WIDE_SAMPLES if seed % 5 == 4 else SAMPLES) + [_random_sample(rng) for _ in range(10)]
    accepted = []
    with warnings.catch_warnings(action="ignore"):
        while len(accepted) < BATCH:
            body, is_mistyped = PYTHON.grow(rng, "body", 4), rng.random() < 0.25
            case = _case(PYTHON.mistyped(rng, body, MISTAKEN) if is_mistyped else body, samples)
            if case is None or (not is_mistyped and all(sort == "exception" for sort, _ in case.expected)):
                continue
            programs = "mistyped programs" if is_mistyped else "programs"
            counts[programs] += 1
            try:
                case.lowered()
                accepted.append(case)
            except CompileError as error:
                counts[f"{programs} refused"] += 1
                if not is_mistyped:
                    counts["refused", error.message[:70]] += 1
            except Exception:
                yield _finding(case, case.check_alone(counts))
        try:
            program = lower(*(case.function for case in accepted), samples=samples).load()
        except CompileError:
            program = None
        for at, case in enumerate(accepted):
            fault = case.compare(program, str(at), counts) if program else case.check_alone(counts)
            if fault:
                yield _finding(case, fault)


if __name__ == "__main__":
    main(check_seed)
