"""A quick run of each generator. Their modules say how to run them for longer."""

from collections import Counter

from tests.generated import arrays, functions, parts


def run(check_seed, seeds):
    counts = Counter()
    findings = [str(finding) for seed in seeds for finding in check_seed(seed, counts)]
    assert not findings, "\n".join(findings)
    return counts


def test_generated_functions_do_what_python_does():
    counts = run(functions.check_seed, range(3))
    # A compiler that refused everything would never be wrong.
    assert counts["programs refused"] < counts["programs"] / 3
    assert counts["calls with the same value"] > 3 * counts["calls stopped at a limit"]


def test_generated_functions_on_arrays_do_what_numpy_does():
    counts = run(arrays.check_seed, range(15))
    assert counts["programs refused"] < counts["programs"] / 2


def test_generated_parts_are_woven_as_python_runs_them():
    counts = run(parts.check_seed, range(30))
    for engine in ("interpreted", "compiled"):
        assert counts[f"{engine} parts refused"] < counts[f"{engine} parts"] / 3
