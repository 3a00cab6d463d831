"""`rumbo exercise`."""

import os
import secrets
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from typing import Annotated, Any

from rumbo.cli.declare import Argument, Option
from rumbo.cli.options import Target, Text
from rumbo.cli.output import say, tell, without_font_warnings
from rumbo.cli.targets import load, refuse_others
from rumbo.core.errors import ProblemError
from rumbo.files.text import read_text

_SEEDS = 1_000_000


@dataclass
class Request:
    """What to set, and where to write it."""

    strategy: Annotated[str, Argument(metavar="STRATEGY")]
    output: Annotated[
        list[str],
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A sheet (.html, .tex), or the exercise's own file (.toml; .tree for a game). Give it again for "
            "several. {student} in the name makes a file for each student.",
        ),
    ]
    key: Annotated[
        Text,
        Option(metavar="FILE", help="Put the key in this .html or .tex file, and not after the question."),
    ] = None
    seed: Annotated[
        int | None, Option(help="The same seed gives the same exercise everywhere. By default, a new one.")
    ] = None
    size: Annotated[
        int | None, Option(help="States (5 to 24; 8), leaves (6 to 40; 12), or subproblems (6 to 24; 12).")
    ] = None
    inconsistent: Annotated[
        bool, Option("--inconsistent", help="A heuristic that is admissible, but not consistent.")
    ] = False
    students: Annotated[
        Text,
        Option(
            metavar="N|FILE", help="A different exercise for each student: their number, or a file of names."
        ),
    ] = None
    prune: Annotated[Text, Option(help="Paths: drop repeated paths, only cycles, or none.")] = None
    ties: Annotated[Text, Option(help="Paths: among equal values, newest or oldest.")] = None


@dataclass
class OwnProblem(Target):
    name: Annotated[str, Argument(metavar="[TARGET]")] = ""
    size: int | None = field(
        default=None, init=False
    )  # Here --size is that of the exercise, not of a grid's unit.


def command(request: Request, target: OwnProblem) -> int:
    """Make an exercise to do by hand, with its answer key.

    STRATEGY is one for paths, or minimax, alphabeta, scout, sss or aostar. The problem is made up, unless TARGET
    names your own: a graph, a game tree, an AND/OR graph or an example.

    \b
    rumbo exercise astar --seed 7 -o sheet.html --key key.html
    rumbo exercise alphabeta --seed 7 --students 30 -o class.tex
    rumbo exercise greedy romania -o sheet.html -o romania.toml
    """
    from rumbo.exercises import exercise, exercises
    from rumbo.exercises.writing.saving import contents, write

    problem = _own_problem(target)
    seed = secrets.randbelow(_SEEDS) if request.seed is None else request.seed
    options: dict[str, Any] = {
        name: getattr(request, name) for name in ("size", "inconsistent", "prune", "ties")
    }
    with redirect_stdout(sys.stderr), without_font_warnings():
        if request.students is None:
            sheets = [exercise(request.strategy, problem, seed=seed, **options)]
        else:
            sheets = exercises(
                request.strategy, problem, students=_students(request.students), seed=seed, **options
            )
        texts = contents(sheets, request.output, request.key)
    for read in filter(None, (target.name, target.nodes, request.students)):
        if os.path.realpath(read) in map(os.path.realpath, texts):
            raise ProblemError(f"the exercise would replace {read} itself; give it another name")
    is_random = problem is None or request.students is not None
    say(f"{sheets[0].title}, from the seed {seed}" if is_random else f"{sheets[0].title}, on {target.name}")
    for file in write(texts):
        has_key = request.key is None and file.suffix.lower() != sheets[0].ending
        say(
            f"wrote {file}"
            + (", with the key on its last pages; --key FILE keeps it apart" if has_key else "")
        )
    return 0


def _own_problem(target: Target) -> Any:
    if not target.name:
        refuse_others(target, "a fresh exercise")
        return None
    loaded = load(target)
    for note in loaded.notes:
        tell(note)
    return loaded.subject


def _students(given: str) -> int | list[str]:
    if given.removeprefix("-").isdecimal():
        return int(given)
    return [line for line in read_text(given).splitlines() if line.strip()]
