"""What `compare` measured, as data and as a table."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from statistics import fmean
from typing import Any

from rumbo.analysis.contenders import Contender
from rumbo.analysis.dominance import dominance
from rumbo.core.plain import plain
from rumbo.core.shown import Shown
from rumbo.core.text import number
from rumbo.paths.problem import Problem
from rumbo.show.text.tables import Table

_MOST_RUN_AGAIN = 300_000  # nodes generated, for dominance that nobody asked for


@dataclass(frozen=True)
class Run:
    """One search of a comparison."""

    problem: str
    instance: int
    """The problem's index among those of the same name."""
    strategy: str
    heuristic: str
    status: str
    """As in a Result, or "refused" if the strategy does not apply."""
    reason: str | None = None
    cost: Any = None
    steps: int | None = None
    optimal: bool | None = None
    """True if this or another run proved the cost lowest, False if another found a lower, else None."""
    expanded: int = 0
    generated: int = 0
    peak_agenda: int = 0
    seconds: float = 0.0
    branching: float | None = None
    """The effective branching factor."""
    compiled: bool = False

    @property
    def finished(self) -> bool:
        stopped = self.reason in ("max_seconds", "max_expansions", "max_memory")
        return not stopped and self.status != "refused"


class Comparison(Shown):
    """A sequence of `Run`s, which prints as a table."""

    def __init__(self, runs: list[Run], groups: dict[str, list[Problem]], contenders: list[Contender]):
        self.runs, self.groups, self.contenders = runs, groups, contenders

    def __iter__(self) -> Iterator[Run]:
        return iter(self.runs)

    def __len__(self) -> int:
        return len(self.runs)

    def __getitem__(self, place: int) -> Run:
        return self.runs[place]

    def __repr__(self) -> str:
        return str(self.to_table())

    def __format__(self, form: str) -> str:
        """CSV holds every run, with its figures unrounded."""
        if form != "csv":
            return format(self.to_table(), form)
        names = [field.name for field in fields(Run)]
        cells = [["" if value is None else str(value) for value in vars(run).values()] for run in self.runs]
        return format(Table(names, cells), "csv")

    def of(self, contender: Contender, group: str | None = None) -> list[Run]:
        groups = self.groups if group is None else [group]
        names = contender.strategy_name, contender.heuristic_name
        return [run for one in groups for run in self._cells.get((one, *names), [])]

    @cached_property
    def _cells(self) -> dict[tuple[str, str, str], list[Run]]:
        cells: dict[tuple[str, str, str], list[Run]] = {}
        for run in self.runs:
            cells.setdefault((run.problem, run.strategy, run.heuristic), []).append(run)
        return cells

    def mean(self, figure: str, contender: Contender, group: str) -> float | None:
        """None unless every run finished, since the mean of the easier ones would flatter."""
        runs = self.of(contender, group)
        values = [getattr(run, figure) for run in runs if run.finished]
        return fmean(values) if len(values) == len(self.groups[group]) and None not in values else None

    @cached_property
    def _finishers(self) -> list[Contender]:
        return [one for one in self.contenders if all(run.finished for run in self.of(one))]

    @cached_property
    def dominance(self) -> list[tuple[str, str]]:
        """The pairs (a, b) where on every problem, b expands every state that a does.

        It covers those that always finished, and it runs their searches again, interpreted.
        """
        return dominance([problem for group in self.groups.values() for problem in group], self._finishers)

    def _dominance_at_hand(self) -> list[tuple[str, str]] | None:
        work = sum(run.generated for one in self._finishers for run in self.of(one))
        cheap = work <= _MOST_RUN_AGAIN or len(self._finishers) < 2
        return self.dominance if cheap or "dominance" in vars(self) else None

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON. Dominance is None if it would take long and was not asked for."""
        return {"runs": plain(self.runs), "dominance": plain(self._dominance_at_hand())}

    def to_table(self) -> Table:
        """A row for each strategy on each problem, or with the means of each list of problems."""
        pairs = self._dominance_at_hand()
        rows = [
            {
                "problem": group,
                "strategy": one.strategy_name,
                "heuristic": one.heuristic_name,
                **_figures(runs, len(members)),
                "dominates": [b for a, b in pairs or () if a == one.name] if len(self.groups) == 1 else [],
            }
            for group, members in self.groups.items()
            for one in self.contenders
            if (runs := self.of(one, group))
        ]
        headers = [header for header in rows[0] if any(row[header] for row in rows)]
        if len({row["engine"] for row in rows} - {""}) == 1:
            headers.remove("engine")
        notes = list(
            dict.fromkeys(f"{run.strategy}: {run.reason}" for run in self if run.status == "refused")
        )
        if pairs is None:
            notes.append("dominance would run the searches again: ask with .dominance or --dominance")
        elif len(self.groups) > 1:
            winners = dict.fromkeys(a for a, _ in pairs)
            notes += [f"{one} dominates {', '.join(b for a, b in pairs if a == one)}" for one in winners]
        right = ("cost", "steps", "expanded", "generated", "peak agenda", "seconds", "b*")
        return Table(headers, [[row[header] for header in headers] for row in rows], right, notes, 120)

    def summary(self, *figures: str, heading: str = "problem") -> Table:
        """A row for each problem, and a column with each strategy's mean of each figure."""
        columns = [(figure, one) for figure in figures or ["generated"] for one in self.contenders]
        headers = [heading]
        headers += [f"b* {one.name}" if figure == "branching" else one.name for figure, one in columns]
        rows = [
            [group, *(_shown(figure, self.mean(figure, one, group)) for figure, one in columns)]
            for group in self.groups
        ]
        what = " and ".join("b*" if figure == "branching" else figure for figure in figures or ["generated"])
        return Table(headers, rows, headers, [f"means of {what}; a dash: not every run finished"])

    def plot(self, path: Any = None, figure: str = "generated", heading: str = "problem") -> Any:
        """A matplotlib Figure of one figure of the runs, which is also saved if given a path."""
        from rumbo.analysis.plotting import plot

        return plot(self, path, figure, heading)


def _figures(runs: list[Run], wanted: int) -> dict[str, Any]:
    solved = [run for run in runs if run.status == "solved"]
    ran = [run for run in runs if run.status != "refused"]

    def mean(figure: str, among: list[Run]) -> str:
        values = [value for run in among if (value := getattr(run, figure)) is not None]
        return _shown(figure, values[0] if len(values) == 1 else fmean(values)) if values else ""

    if wanted == 1:
        run = runs[0]
        stopped = run.reason if run.status in ("limit", "solved") else None
        status = ": ".join(filter(None, [run.status.replace("_", " "), stopped]))
        optimal = {True: "yes", False: "no", None: "unknown"}[run.optimal] if solved else ""
    else:
        status = f"{len(solved)} of {wanted} solved"
        optimal = f"{sum(bool(run.optimal) for run in solved)} of {len(solved)}" if solved else ""
    return {
        "status": status,
        "cost": mean("cost", solved),
        "optimal": optimal,
        "steps": mean("steps", solved),
        **{
            name.replace("_", " "): mean(name, ran)
            for name in ("expanded", "generated", "peak_agenda", "seconds")
        },
        "b*": mean("branching", solved),
        "engine": " and ".join(sorted({"compiled" if run.compiled else "interpreted" for run in ran})),
    }


def _shown(figure: str, value: Any) -> str:
    if value is None:
        return "-"
    if figure in ("cost", "steps"):
        return number(round(value, 4) if isinstance(value, float) and value >= 1 else value)
    return format(value, {"seconds": ".4f", "branching": ".2f"}.get(figure, ",.0f"))
