"""The lines that say how a search for a path or a plan ended, and how much work it took."""

from typing import Any

from rumbo.cli.output import option_name
from rumbo.core.text import number


def verdict(result: Any, sought: str, solution: str) -> str:
    """`sought` is "path" or "plan". `solution` describes the one that was found, and is used only if there is one."""
    trust = " if the heuristic never overestimates" if result.trusts_heuristic else ""
    floor = ""
    if result.bound and not result.optimal:
        floor = f"; no {sought} costs less than {number(result.bound)}{trust}"
    if result.status == "limit":
        return f"stopped by {option_name(result.reason or '')}{floor}"
    if not result:
        return f"{result.status.replace('_', ' ')}: {result.reason}"
    proof = f"optimal{trust}" if result.optimal else "not proven optimal"
    stopped = f" (stopped by {option_name(result.reason)})" if result.reason else ""
    return f"solved: {solution}, {proof}{stopped}{floor}"


def work_done(result: Any) -> str:
    stats = result.stats
    engine = "compiled" if stats.compiled else "interpreted"
    counts = f"{stats.expanded:,} expanded, {stats.generated:,} generated"
    return f"{result.strategy}, {engine}: {counts}, {stats.seconds:.3f} s"
