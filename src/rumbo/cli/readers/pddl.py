"""A PDDL task as a target, with the domain that --domain names or that lies beside it."""

from pathlib import Path

from rumbo.cli.options import Target
from rumbo.cli.targets import Loaded, refuse_others
from rumbo.core.errors import FormatError
from rumbo.files.text import read_text
from rumbo.spaces.pddl.language.syntax import Source
from rumbo.spaces.pddl.problem import MAX_BYTES, PlanningFiles, PlanningProblem, check_heuristic


def load(path: Path, target: Target) -> Loaded:
    refuse_others(
        target, "a planning task, whose file has its start and its goal", "domain", "heuristic", "encoding"
    )
    check_heuristic(target.heuristic)
    text = read_text(path, MAX_BYTES, encoding=target.encoding)
    if target.domain is None:
        Source(
            path, text, "problem"
        )  # A file that is no task should be told so, and not that it lacks a domain.
    domain = Path(target.domain) if target.domain is not None else _domain_beside(path)
    files = PlanningFiles(
        (str(domain), read_text(domain, MAX_BYTES, encoding=target.encoding)), (str(path), text)
    )
    task = files.task
    note = f"the task {task.name} of the domain {task.domain_name}, from {domain}"
    if not task.has_metric and any(schema.costs for schema in task.schemas.values()):
        note += "; every action costs 1, since the task has no (:metric minimize (total-cost))"
    return Loaded(PlanningProblem(files, target.heuristic), [note])


def _domain_beside(task: Path) -> Path:
    """The competitions give some tasks a domain of their own, under one of these names."""
    name = task.name.removesuffix(".gz")
    stem = Path(name).stem
    own = [f"{stem}-domain.pddl", f"{stem.partition('-')[0]}-domain.pddl", f"domain_{name}", f"domain-{name}"]
    for candidate in (*own, "domain.pddl"):
        for path in (task.with_name(candidate), task.with_name(f"{candidate}.gz")):
            if path.is_file():
                return path
    raise FormatError("there is no domain.pddl beside this task; name its domain with --domain", task)
