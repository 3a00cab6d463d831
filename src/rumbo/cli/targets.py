"""From a TARGET on the command line to the problem, game or AND/OR problem that it names."""

import ast
import inspect
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field, fields, is_dataclass
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from rumbo.cli.options import Target
from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.core.names import suggestion
from rumbo.core.searchable import Searchable

TABLE_OPTIONS = ("layout", "header", "sheet", "encoding")
_EXAMPLES = Path(__file__).parents[1] / "examples"
UNIT_OPTIONS = ("size", "turn_cost", "any_angle", "nearest")  # of what moves across a grid
_OF_GRIDS = ("diagonal", "cut_corners", "hexagonal", *UNIT_OPTIONS)
_DEFAULT_NAMES = ("problem", "game")


@dataclass
class Loaded:
    subject: Any
    """A Problem, a Game or an AndOr."""
    notes: list[str] = field(default_factory=list)
    """How the target was read, for the user."""
    strategy: Any = None
    """The one that its module names, for when none is given."""
    if_unsolvable: Callable[[Any], str] | None = None
    """Gives a further note on a problem that proves to have no solution."""


def example_files() -> dict[str, Path]:
    names = {"twenty_forty_eight": "2048"}  # A module's name cannot begin with a digit.
    return {names.get(path.stem, path.stem.replace("_", "-")): path for path in _EXAMPLES.rglob("[a-z]*.py")}


def example_names() -> list[str]:
    return sorted(example_files())


def module_of(target: Target) -> tuple[ModuleType, str] | None:
    """The example or the Python file, run, and the name asked for in it; None for a data file."""
    file, _, name = target.name.rpartition(":")
    if not (name.isidentifier() and (file.lower().endswith(".py") or _is_example(file))):
        file, name = target.name, ""
    if _is_example(file):
        parts = example_files()[file.replace("_", "-")].relative_to(_EXAMPLES).with_suffix("").parts
        return import_module(".".join(["rumbo.examples", *parts])), name
    if not os.path.exists(file):
        near = suggestion(file, example_names())
        raise ProblemError(f"{brief(file)} is neither a file nor an example{near}; see `rumbo examples`")
    return (_run_file(Path(file)), name) if file.lower().endswith(".py") else None


def load(target: Target) -> Loaded:
    if (found := module_of(target)) is not None:
        return from_module(*found, target)
    loaded: Loaded = import_module(f"rumbo.cli.readers.{kind_of_target(target)}").load(
        Path(target.name), target
    )
    return loaded


def kind_of_target(target: Target) -> str:
    """What the data file describes, which is also the name of its module in `readers`."""
    from rumbo.files.kinds import Clues, kind_of_file

    kind = None
    if (
        target.undirected
        or target.directed
        or target.weight
        or target.unweighted
        or target.negative
        or target.nodes
        or target.close_edge
        or target.source
        or target.layout in ("edges", "adjacency", "matrix")
    ):
        kind = "graph"
    elif target.layout in ("points", "distances"):
        kind = "tour"
    elif target.wrap or target.settings or any(getattr(target, name) is not None for name in _OF_GRIDS):
        kind = "grid"
    ends = [end for given in (target.start, target.goal) if given is not None for end in given.split(";")]
    return kind_of_file(Path(target.name), Clues(ends, kind, target.encoding, target.sheet))


def kind_of(subject: Any) -> str | None:
    """The family of a Problem, a Game or an AndOr, and None for anything else."""
    return subject.family if isinstance(subject, Searchable) else None


def refuse_others(target: Target, what: str, *taken: str) -> None:
    """Raise ProblemError for any option that was given and is not in `taken`, since it would be ignored."""
    for option in fields(target)[1:]:
        if option.name not in taken and getattr(target, option.name) not in (option.default, []):
            flag = "set" if option.name == "settings" else option.name.replace("_", "-")
            raise ProblemError(f"--{flag} does not apply to {what}")


def table_options(target: Target) -> dict[str, Any]:
    return {name: getattr(target, name) for name in TABLE_OPTIONS}


def literal(text: str) -> Any:
    """A Python literal, or else the text itself."""
    with suppress(ValueError, SyntaxError, TypeError):
        return ast.literal_eval(text.strip())
    return text


def _is_example(name: str) -> bool:
    return name.replace("_", "-") in example_names()


def _run_file(path: Path) -> ModuleType:
    loader = SourceFileLoader("__rumbo_target__", str(path))
    spec = spec_from_loader(loader.name, loader)
    assert spec
    module = sys.modules[loader.name] = module_from_spec(spec)
    try:
        code = loader.source_to_code(path.read_bytes(), str(path))
    except OSError as error:
        raise FormatError(error.strerror or "cannot be read", path) from None
    except SyntaxError as error:
        raise FormatError(error.msg, path, error.lineno) from None
    sys.path.insert(0, str(path.resolve().parent))
    arguments, sys.argv = sys.argv, [str(path)]
    try:
        with redirect_stdout(sys.stderr):
            exec(code, vars(module))
    finally:
        sys.argv = arguments
    return module


def from_module(module: ModuleType, name: str, target: Target) -> Loaded:
    refuse_others(target, target.name, "start", "goal", "heuristic", "settings")
    texts = {
        key: text for key in ("start", "goal", "heuristic") if (text := getattr(target, key)) is not None
    }
    if module.__name__ == "rumbo.examples.rush_hour" and "start" in texts:
        from rumbo.files.puzzles import rush_hour_board

        texts["start"] = rush_hour_board(texts["start"]) or texts["start"]  # a whole line of the database
    for setting in target.settings or []:
        key, equals, text = setting.partition("=")
        if not equals:
            raise ProblemError(f"--set takes NAME=VALUE, not {brief(setting)}")
        texts[key.strip().replace("-", "_")] = text
    builds = inspect.isfunction(getattr(module, "build", None))
    names = [name] if name else ["build"] if texts and builds else [*_DEFAULT_NAMES, "build"]
    subject = next((getattr(module, one) for one in names if hasattr(module, one)), None)
    if subject is None:
        others = [key for key, value in vars(module).items() if kind_of(value)]
        if name or len(others) != 1:
            listed = f"; it has {', '.join(others)}" if others else ""
            raise ProblemError(
                f"{target.name} defines no {names[0]!r}{listed}. Name yours as in file.py:name"
            )
        subject = getattr(module, others[0])
    if inspect.isfunction(subject):
        subject = _built(subject, texts, target)
    loaded = _with_ends(subject, texts, target)
    named = getattr(module, "strategy", None)
    loaded.strategy = named if isinstance(named, str) or is_dataclass(named) else None
    return loaded


def _built(build: Any, texts: dict[str, str], target: Target) -> Any:
    """Call `build` with the texts that it has parameters for, and remove those from `texts`."""
    arguments = {}
    for name, parameter in inspect.signature(build).parameters.items():
        if name in texts:
            text = texts.pop(name)
            wants_text = parameter.annotation in (str, str | None) or isinstance(parameter.default, str)
            arguments[name] = text if wants_text else literal(text)
            if type(parameter.default) in (int, bool) and not isinstance(arguments[name], int):
                raise ProblemError(f"{name} must be like {parameter.default}, not {brief(text)}")
        elif parameter.default is parameter.empty:
            raise ProblemError(f"{target.name} needs --set {name}=…")
    return build(**arguments)


def _with_ends(subject: Any, texts: dict[str, str], target: Target) -> Loaded:
    for name in texts.keys() - {"start", "goal"}:
        raise ProblemError(f"{target.name} has no parameter {brief(name)}")
    notes = []
    if texts:
        if not hasattr(subject, "replace"):
            raise ProblemError(f"--{next(iter(texts))} does not apply to {target.name}")
        changes = {name: _like(subject.start, text) for name, text in texts.items()}
        if "goal" in changes and getattr(subject, "goals", None) == [changes["goal"]]:
            del changes["goal"]
        had_heuristic = getattr(subject, "heuristic", None) is not None
        subject = subject.replace(**changes)
        if had_heuristic and subject.heuristic is None:
            notes.append("the heuristic is for another goal, so it is not used")
    return Loaded(subject, notes)


def _like(state: Any, text: str) -> Any:
    """Read the text as a state of the same type as `state`."""
    if isinstance(state, str):
        return text
    value = literal(text)
    if isinstance(state, tuple | list) and isinstance(value, str):
        value = literal(",".join(text.split()))
    if isinstance(state, tuple | list) and isinstance(value, tuple | list):
        return (
            type(state)(*value)
            if hasattr(state, "_fields") and len(value) == len(state)
            else type(state)(value)
        )
    if isinstance(value, str) and isinstance(state, tuple | list | int | float):
        raise ProblemError(f"{brief(text)} is no state like {brief(state)}")
    return value
