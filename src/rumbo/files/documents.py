"""JSON and TOML, with errors that say where the fault is."""

import json
import re
from collections import Counter
from typing import Any

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.expansion import check_toml_keys
from rumbo.files.text import MAX_NUMBER, FilePath


def parse_document(text: str, path: FilePath, is_toml: bool, unique_keys: bool = False) -> Any:
    """`unique_keys` refuses a JSON key that is given twice, as TOML always does."""
    try:
        if is_toml:
            return _parse_toml(text, path)
        return json.loads(text, object_pairs_hook=unrepeated if unique_keys else None)
    except json.JSONDecodeError as error:
        raise FormatError(f"the JSON is malformed or cut short: {error.msg}", path, error.lineno) from None
    except RecursionError:
        raise FormatError("the file cannot be read: its brackets nest too deeply", path) from None
    except FormatError:
        raise
    except ProblemError as error:
        raise FormatError(str(error), path) from None
    except ValueError:  # Python's own limit on the digits of an integer
        raise FormatError(f"a number is above {MAX_NUMBER}, which is the limit", path) from None


def _parse_toml(text: str, path: FilePath) -> Any:
    import tomllib

    check_toml_keys(text, path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        message, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        last = text.rstrip().count("\n") + 1
        raise FormatError(f"the TOML is malformed: {message}", path, int(line[1]) if line else last) from None


def unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        raise ProblemError(f"{brief(Counter(name for name, _ in pairs).most_common(1)[0][0])} is given twice")
    return table
