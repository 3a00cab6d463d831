"""`compare`: run each strategy and heuristic on each problem, under a limit."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Unpack

from rumbo.analysis.comparison import Comparison, Run
from rumbo.analysis.contenders import Contender, contenders, named
from rumbo.analysis.variants import require_paths
from rumbo.core.errors import CompileError, ProblemError
from rumbo.core.numbers import exceeds
from rumbo.paths.keywords import SearchOptions, lists_options
from rumbo.paths.problem import Problem
from rumbo.paths.search import Search

DEFAULT_SECONDS = 15  # for each run, if no limit is given


@lists_options
def compare(
    problems: Any,
    strategies: Any = None,
    heuristics: Any = None,
    *,
    rising: bool = False,
    on_run: Callable[[Run], object] | None = None,
    **options: Unpack[SearchOptions],
) -> Comparison:
    """Set strategies and heuristics side by side. Each argument is one, a list, or a mapping from names.

    A name may stand for a list of problems, whose figures are averaged. With `rising`, the problems grow
    harder, so that a strategy that meets a limit is not run on the rest. The options are those of `search`,
    and with no limit among them each run has 15 seconds. A single `Game` is handed to
    `rumbo.analysis.games.compare_strategies`.

    >>> roads = {"A": {"B": 1, "C": 5}, "B": {"C": 2}}
    >>> [run.cost for run in compare(Problem(start="A", goal="C", edges=roads), ["bfs", "ucs"])]
    [5, 3]
    """
    if getattr(problems, "family", None) == "game" and heuristics is None:
        from rumbo.analysis.games import compare_strategies

        return compare_strategies(problems, strategies, **options)  # type: ignore[return-value]
    groups = _groups(problems)
    if not options.keys() & {"max_seconds", "max_expansions"}:
        options["max_seconds"] = DEFAULT_SECONDS
    entered = contenders(next(iter(groups.values()))[0], strategies, heuristics, dict(options))
    runs: list[Run] = []
    beaten: set[str] = set()
    for group, members in groups.items():
        for instance, problem in enumerate(members):
            rivals = []
            for contender in entered:
                if contender.name not in beaten:
                    rivals.append(run := _run(contender, problem, group, instance))
                    if rising and run.reason in ("max_seconds", "max_expansions", "max_memory"):
                        beaten.add(contender.name)
                    if on_run:
                        on_run(run)
            runs += _judged(rivals)
    return Comparison(runs, groups, entered)


def _groups(problems: Any) -> dict[str, list[Problem]]:
    pairs = named(problems, "problems")
    groups = {}
    for place, (name, members) in enumerate(pairs, 1):
        if not name:
            name = str(place) if len(pairs) > 1 else ""
        groups[name] = [problem for _, problem in named(members, "problems")]
    for members in groups.values():
        for problem in members:
            require_paths(problem, "compare")
    return groups


def _run(contender: Contender, problem: Problem, group: str, instance: int) -> Run:
    names = group, instance, contender.strategy_name, contender.heuristic_name
    problem = contender.version_of(problem)
    try:
        search = Search(problem, contender.strategy, **contender.options)
    except (ProblemError, CompileError) as refusal:  # which must not cost the other runs
        return Run(*names, "refused", str(refusal))
    result = search.run()
    stats, steps = result.stats, len(result.path) - 1 if result.path else None
    return Run(
        *names,
        result.status,
        result.reason,
        result.cost,
        steps,
        result.optimal or None,
        stats.expanded,
        stats.generated,
        stats.peak_agenda,
        stats.seconds,
        effective_branching(stats.generated, steps) if steps else None,
        stats.compiled,
    )


def _judged(runs: list[Run]) -> list[Run]:
    """The runs on one problem, with `optimal` judged from all of them. A cheaper path refutes even a proof."""
    lowest = min((run.cost for run in runs if run.cost is not None), default=None)
    cheapest = [run for run in runs if run.cost is not None and not exceeds(run.cost, lowest)]
    proven = any(run.optimal for run in cheapest) or None
    return [run if run.cost is None else replace(run, optimal=run in cheapest and proven) for run in runs]


def effective_branching(generated: float, depth: int) -> float:
    """The b for which b + b² + … + b^depth nodes are generated.

    >>> round(effective_branching(52, 5), 2)
    1.92
    """
    low, high = 0.0, max(1.0, generated ** (1 / depth))
    for _ in range(50):
        b = (low + high) / 2
        nodes = depth if b == 1 else b * (b**depth - 1) / (b - 1)
        low, high = (b, high) if nodes < generated else (low, b)
    return high
