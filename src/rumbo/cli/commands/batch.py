"""`rumbo batch`."""

import hashlib
import json
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from rumbo.cli.declare import Argument, Option
from rumbo.cli.options import SearchOptions, StrategyName, Target
from rumbo.cli.output import BAD_INPUT, CRASHED, EXIT_STATUS, tell
from rumbo.core.errors import ProblemError, RumboError, brief

_STATUSES = {"crashed": CRASHED, "error": BAD_INPUT, **dict(reversed(EXIT_STATUS.items()))}  # the worst first
_NO_PART_OF_THE_QUESTION = ("compile", "max_memory")
# The options of a target in release 0.1.0. A later one is in the fingerprint only if it is given.
_ALWAYS_NAMED = (
    "name", "start", "goal", "heuristic", "settings", "undirected", "weight", "unweighted", "source", "target",
    "diagonal", "wrap", "cut_corners",
)  # fmt: skip
_TO_CONNECT = 10  # seconds


@dataclass
class Plan:
    file: Annotated[Path | None, Argument(metavar="[FILE]")] = None
    strategy: StrategyName = None
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write here, as CSV if it ends in .csv, and resume from what it has.",
        ),
    ] = None
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Dask scheduler that you trust, as in tcp://HOST:8786.")
    ] = None
    paths: Annotated[bool, Option("--paths/--no-paths", help="Write each path and its actions.")] = True


def command(target: Target, plan: Plan, options: SearchOptions) -> int:
    """Solve each line of FILE, on all cores, and write JSON Lines as the results arrive.

    A line is a board or other state, a pair of nodes, two cells, or a scenario. FILE may also be a workbook, Parquet,
    or a collection of Sokoban levels. Limits apply to each search.

    \b
    rumbo batch tiles boards.txt --output solved.jsonl
    rumbo batch roads.gr pairs.csv --workers 4 --no-paths --output costs.csv
    rumbo batch arena.map.scen --cluster tcp://127.0.0.1:8786
    """
    from rumbo.cli.batch.inputs import Inputs
    from rumbo.cli.batch.log import Log
    from rumbo.cli.batch.queries import read_queries, with_queries_file
    from rumbo.files.tables import split_sheet
    from rumbo.parallel import WorkersLost
    from rumbo.parallel.batch import Batch

    target, path = with_queries_file(target, plan.file)
    inputs = Inputs() if plan.output else None
    queries = read_queries(target, path)
    for note in queries.reading:
        tell(note)
    if inputs and plan.output:
        inputs.belong_to(queries.source, Path(split_sheet(path)[0]), plan.output)
    given = options.given()
    workers = given.pop("workers", None)
    if given.pop("combine", None):
        raise ProblemError("--combine applies only to AND/OR problems")
    strategy = plan.strategy or getattr(queries.module, "strategy", None)
    batch = Batch([], strategy, given, partial(_record, plan.paths))
    fingerprint = _fingerprint(target, queries, batch, plan.paths)
    if queries.signed_at_first and plan.output and plan.output.is_file():
        earlier = _fingerprint(target, replace(queries, signed=queries.signed_at_first), batch, plan.paths)
        if earlier.encode() in plan.output.read_bytes()[:100]:
            fingerprint = earlier
    with redirect_stdout(sys.stderr):
        # Building a problem may read files, so the user's code builds even those that may be done.
        built = {line: _built(queries, line) for line in queries.lines} if queries.module else {}
    with (
        Log(plan.output, fingerprint, inputs) as log,
        redirect_stdout(sys.stderr),
    ):
        if log.done:
            tell(f"resuming: {len(log.done):,} of {len(queries.lines):,} are done")
        lines = []
        for line in queries.lines:
            if line[0] in log.done:
                continue
            problem, notes = built.get(line) or _built(queries, line)
            if isinstance(problem, Exception):
                _report(log, path, line, problem)
            else:
                batch.problems.append(problem)
                lines.append((line, notes))
        built.clear()
        try:
            cluster = plan.cluster and _cluster(plan.cluster, queries.module)
            _search(batch, lines, log, path, workers, cluster, queries.if_unsolvable)
        except WorkersLost as error:
            tell(f"error: {error}. The {len(log.done):,} results so far are kept")
            return CRASHED
    counts = (
        f"{log.statuses[name]:,} {name.replace('_', ' ')}"
        for name in reversed(_STATUSES)
        if log.statuses[name]
    )
    tell(", ".join(counts) or f"{path} holds no queries")
    return next((code for name, code in _STATUSES.items() if log.statuses[name]), BAD_INPUT)


def _built(queries: Any, line: tuple[int, str]) -> tuple[Any, list[str]]:
    """The line's problem, or the exception that it raised; and the notes on how it was understood."""
    queries.notes.clear()
    try:
        return queries.problem(line[1]), list(queries.notes)
    except Exception as error:
        return error, []


def _search(
    batch: Any, lines: list[Any], log: Any, path: Path, workers: Any, cluster: Any, if_unsolvable: Any
) -> None:
    told = set()
    with ExitStack() as stack:
        executor = stack.enter_context(cluster) if cluster and lines else None
        for at, found in stack.enter_context(closing(batch.stream(workers, executor))):
            line, notes = lines[at]
            if isinstance(found, tuple):
                if found[0] == "unsolvable" and if_unsolvable is not None:
                    notes.append(if_unsolvable(batch.problems[at]))
                    if notes[-1] not in told:
                        told.add(notes[-1])
                        tell(f"{path}, line {line[0]}: {notes[-1]}")
                log.write(*line, *found, notes)
            else:
                _report(log, path, line, found.error)


def _record(with_paths: bool, result: Any) -> tuple[str, str]:
    """A result's status, and its fields as JSON. This runs on the worker."""
    if not with_paths:
        result.path = result.actions = result.find_closest = None
    left_out = ("trace",) if with_paths else ("trace", "path", "actions", "closest")
    fields = {name: value for name, value in result.to_dict().items() if name not in left_out}
    return result.status, json.dumps(fields, allow_nan=False)


def _report(log: Any, path: Path, line: tuple[int, str], error: BaseException) -> None:
    ours = isinstance(error, RumboError)
    status, why = ("error", str(error)) if ours else ("crashed", "".join(traceback.format_exception(error)))
    tell(f"{path}, line {line[0]}: {why.rstrip()}")
    log.write(*line, status, json.dumps({"status": status, "reason": why}))


def _fingerprint(target: Target, queries: Any, batch: Any, with_paths: bool) -> str:
    """Of the queries, the target and the options. The files may be renamed, and the workers may change.

    Stored output carries it, so the same batch must have the same fingerprint in every release.
    """
    options = {name: value for name, value in batch.options.items() if name not in _NO_PART_OF_THE_QUESTION}
    part = target.name.rpartition(":")[2] if queries.module and ":" in target.name else ""
    defaults = vars(Target(""))
    named = {
        key: value for key, value in vars(target).items() if key in _ALWAYS_NAMED or value != defaults[key]
    }
    asked = queries.signed, {**named, "name": part}, batch.strategy, options, with_paths
    with queries.source.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(repr(asked).encode())
    return digest.hexdigest()[:16]


@contextmanager
def _cluster(address: str, module: Any) -> Iterator[Any]:
    try:
        import cloudpickle
        from distributed import Client
    except ImportError:
        raise RumboError("--cluster needs Rumbo's `cluster` extra: pip install distributed") from None
    if module is not None and not module.__name__.startswith("rumbo."):
        cloudpickle.register_pickle_by_value(module)  # the workers do not have the user's file
    try:
        client = Client(address, timeout=_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise ProblemError(f"no Dask scheduler answers at {brief(address)} ({error})") from None
    with client:
        if not client.nthreads():
            tell(f"waiting for a worker to join {address}")
        yield client.get_executor()
