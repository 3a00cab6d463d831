"""An explicit AND/OR graph from a JSON or TOML file, whose keys are those of `AndOr`."""

import math
from typing import Any
from unicodedata import normalize

from rumbo.andor.problem import AndOr
from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.core.names import suggestion
from rumbo.files.documents import parse_document, unrepeated
from rumbo.files.endings import ending_of
from rumbo.files.kinds import ANDOR_KEYS
from rumbo.files.text import MAX_NUMBER, FilePath, read_text

_FIELDS = ("action", "cost", "parts")


def read_andor(path: FilePath, start: str | int | None = None, *, encoding: str | None = None) -> AndOr:
    """The AND/OR graph in a JSON or TOML file, gzipped or not. `start` replaces the file's own.

    Subproblems are named by strings, since the keys of a table can be nothing else.
    """
    text = read_text(path, encoding=encoding)
    data = parse_document(text, path, is_toml=ending_of(path) == ".toml", unique_keys=True)
    try:
        if not isinstance(data, dict):
            raise ProblemError(f"an AND/OR graph is a table with the keys {', '.join(ANDOR_KEYS)}")
        return _problem(_with_keys(data, ANDOR_KEYS, "the file"), start)
    except ProblemError as error:
        raise FormatError(str(error), path) from None


def _with_keys(data: dict[str, Any], known: tuple[str, ...], where: str) -> dict[str, Any]:
    data = unrepeated([(key.lower(), value) for key, value in data.items()])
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
    return unrepeated([(_name(name), value) for name, value in table.items()])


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


def _problem(data: dict[str, Any], start: str | int | None) -> AndOr:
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
