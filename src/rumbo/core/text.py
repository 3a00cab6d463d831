"""Users' values as text for a person."""

import re
from typing import Any

# What could steer a terminal, reorder the text around it, or make XML invalid: control characters, separators
# of lines, overrides of direction, halves of surrogate pairs and non-characters. Spaces of every width, joiners
# and letters that are newer than Python's own tables are ordinary parts of names.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufeff\ufff9-\ufffb\ufffe\uffff]"
_ESCAPE = r"\\(?:\\|(x[0-9a-f]{2}|u[0-9a-f]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4}))"


def visible(text: str) -> str:
    """The text with its control characters escaped, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda letter: repr(letter[0])[1:-1], text)


def label(state: Any) -> str:
    """A state, an action or a move on one line."""
    text = str(state)
    if "\\" in text and isinstance(state, tuple | list | set | frozenset | dict):
        # Python writes the names in a container with `repr`, which escapes more than `visible` does.
        text = re.sub(_ESCAPE, lambda found: chr(int(found[1][1:], 16)) if found[1] else found[0], text)
    return visible(text) or repr(state)


def number(value: Any) -> str:
    """A cost or an estimate, without the noise in a float's last digits."""
    if isinstance(value, tuple):
        return f"({', '.join(map(number, value))})"
    return f"{value:.12g}" if isinstance(value, float) else str(value)
