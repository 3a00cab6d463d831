"""`rumbo solve TASK.pddl --output FILE`: the plan, in the format of the planning competitions."""

from pathlib import Path
from typing import Any

from rumbo.cli.output import tell
from rumbo.cli.streets.writing import check_place, write_text
from rumbo.core.errors import ProblemError


def check_plan_output(path: Path, problem: Any, is_listing: bool) -> None:
    """Refuse a bad name before the work is done."""
    if is_listing:
        raise ProblemError("--output writes one plan; --json prints all that --all or -k find")
    if path.suffix.lower() == ".pddl":
        raise ProblemError(f"a plan is no PDDL file, so {path.name} would be mistaken for one; try plan.txt")
    check_place(path, *(name for name, _ in problem.files.texts))


def write_plan(path: Path, result: Any, problem: Any) -> None:
    if not result:
        tell(f"there is no plan, so {path} was not written")
        return
    kind = "general cost" if problem.files.task.has_metric else "unit cost"
    write_text(path, [*(f"{action}\n" for action in result.actions), f"; cost = {result.cost} ({kind})\n"])
