"""An explicit AND/OR graph from a JSON or TOML file, whose keys are those of `AndOr`."""

import json
import math
import re
from collections import Counter
from pathlib import Path
from typing import Any
from unicodedata import normalize

from rumbo.cli.options import Target
from rumbo.cli.targets import Loaded, refuse_others
from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.core.names import suggestion
from rumbo.files.expansion import check_toml_keys
from rumbo.files.text import MAX_NUMBER, format_suffix, read_text

_KEYS = ("start", "options", "is_solved", "heuristic", "combine")
_FIELDS = ("action", "cost", "parts")
_MOST_NAMED, _MOST_COMPARED = 8, 5000


def load(path: Path, target: Target) -> Loaded | None:
    suffix = format_suffix(path)
    if suffix not in (".json", ".toml"):
        return None
    text = read_text(path)
    if not re.search("options", text, re.IGNORECASE):
        return None
    try:
        data = _parsed(text, suffix, path)
        if not _is_andor(data):
            return None
        problem = _problem(_with_keys(data, _KEYS, "the file"), target.start)
    except ProblemError as error:
        raise FormatError(str(error), path) from None
    refuse_others(target, "an AND/OR graph", "start")
    return Loaded(problem, _notes(problem))


def _parsed(text: str, suffix: str, path: Path) -> Any:
    import tomllib

    if suffix == ".toml":
        check_toml_keys(text, path)
    try:
        return tomllib.loads(text) if suffix == ".toml" else json.loads(text, object_pairs_hook=_unrepeated)
    except json.JSONDecodeError as error:
        raise FormatError(f"this is not JSON: {error.msg}", path, error.lineno) from None
    except tomllib.TOMLDecodeError as error:
        raise FormatError(f"this is not TOML: {error}", path) from None
    except RecursionError:
        raise FormatError("the brackets nest too deeply", path) from None
    except ProblemError:
        raise
    except ValueError:  # Python's own limit on the digits of an integer
        raise FormatError(f"a number is above {MAX_NUMBER}, which is the limit", path) from None


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        raise ProblemError(f"{brief(Counter(name for name, _ in pairs).most_common(1)[0][0])} is given twice")
    return table


def _is_andor(data: Any) -> bool:
    """Whether the data is an AND/OR graph.

    An ordinary graph may have "options" too, beside its edges or as the name of a node.
    """
    keys = {key.lower() for key in data} if isinstance(data, dict) else set()
    if "options" not in keys or keys & {"nodes", "edges", "links"}:
        return False
    return bool(keys & {*_KEYS} - {"options"}) or len(keys) == 1


def _with_keys(data: dict[str, Any], known: tuple[str, ...], where: str) -> dict[str, Any]:
    data = _unrepeated([(key.lower(), value) for key, value in data.items()])
    for key in data:
        if key not in known:
            raise ProblemError(
                f"{where} has {brief(key)}{suggestion(key, known)}; it takes {', '.join(known)}"
            )
    return data


def _name(given: Any) -> str:
    """A subproblem's name as text. The keys of a table are always text, so the number 7 must become "7"."""
    if type(given) not in (str, int):
        raise ProblemError(f"{brief(given)} is no name for a subproblem: give text or a whole number")
    return normalize("NFC", str(given))


def _by_name(table: dict[str, Any]) -> dict[str, Any]:
    return _unrepeated([(_name(name), value) for name, value in table.items()])


def _bounded(number: Any, name: str) -> Any:
    if isinstance(number, int | float) and MAX_NUMBER < number < math.inf:
        raise ProblemError(f"a number of {brief(name)} is above {MAX_NUMBER}, which is the limit")
    return number


def _option(name: str, option: Any) -> Any:
    if isinstance(option, dict):
        fields = _with_keys(option, _FIELDS, f"an option of {brief(name)}")
        option = [fields.get("action"), fields.get("cost", 1), fields.get("parts", [])]
    if isinstance(option, list) and len(option) == 3 and isinstance(option[2], list):
        return option[0], _bounded(option[1], name), list(map(_name, option[2]))
    return option  # AndOr says what is wrong with it


def _problem(data: dict[str, Any], start: str | None) -> Any:
    from rumbo.andor import AndOr

    for key, kind, what in (
        ("options", dict, "table"),
        ("is_solved", list, "list"),
        ("heuristic", dict, "table"),
    ):
        if not isinstance(data.get(key, None if key == "options" else kind()), kind):
            raise ProblemError(f"{key} must be a {what} of subproblems, not {brief(data.get(key))}")
    if start is None and "start" not in data:
        raise ProblemError("the file names no start: add one, or give --start")
    data["start"] = _name(data["start"] if start is None else start)
    data["is_solved"] = set(map(_name, data.get("is_solved", [])))
    data["options"] = {
        name: [_option(name, option) for option in listed] if isinstance(listed, list) else listed
        for name, listed in _by_name(data["options"]).items()
    }
    if "heuristic" in data:
        data["heuristic"] = {name: _bounded(h, name) for name, h in _by_name(data["heuristic"]).items()}
    known = data["options"].keys() | data["is_solved"]
    if data["start"] not in known:
        raise ProblemError(f"there is no subproblem {brief(data['start'])}{suggestion(data['start'], known)}")
    return AndOr(**data)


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
