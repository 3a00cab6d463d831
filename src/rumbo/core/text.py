"""Users' values as text for a person."""

from typing import Any


def visible(text: str) -> str:
    """The text with its control characters escaped, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def label(state: Any) -> str:
    """A state, an action or a move on one line."""
    return visible(str(state)) or repr(state)


def number(value: Any) -> str:
    """A cost or an estimate, without the noise in a float's last digits."""
    return f"{value:.12g}" if isinstance(value, float) else str(value)
