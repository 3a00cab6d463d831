"""An AND/OR graph in a file as a target of the command line."""

from pathlib import Path
from typing import Any

from rumbo.andor.reading import read_andor
from rumbo.cli.options import Target
from rumbo.cli.targets import Loaded, refuse_others
from rumbo.core.errors import brief
from rumbo.core.names import suggestion

_MOST_NAMED, _MOST_COMPARED = 8, 5000


def load(path: Path, target: Target) -> Loaded:
    problem: Any = read_andor(path, target.start, encoding=target.encoding)
    refuse_others(target, "an AND/OR graph", "start", "encoding")
    sizes = f"{len(problem.options):,} with options and {len(problem.is_solved):,} solved"
    return Loaded(problem, [f"{path.name}: an AND/OR graph of subproblems, {sizes}", *_notes(problem)])


def _notes(problem: Any) -> list[str]:
    """A note on the parts that are defined nowhere, since a misspelt one would silently be a dead end."""
    known = problem.options.keys() | problem.is_solved
    parts = (part for listed in problem.options.values() for option in listed for part in option[2])
    unknown = list(dict.fromkeys(part for part in parts if part not in known))
    if not unknown:
        return []
    hints = known if len(known) <= _MOST_COMPARED else ()
    named = ", ".join(brief(part) + suggestion(part, hints) for part in unknown[:_MOST_NAMED])
    if len(unknown) > _MOST_NAMED:
        named += f" and {len(unknown) - _MOST_NAMED:,} more"
    return [f"neither solved nor given options, so dead ends: {named}"]
