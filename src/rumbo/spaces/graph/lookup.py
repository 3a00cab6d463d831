"""From what a user calls a node to the node, or to an error that suggests near names."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.graph.storage.names import CountedNames, Names

_MOST_COMPARED = 5000


def node_from_text(text: str, names: Names, labels: Mapping[Any, str]) -> Any:
    """The node with this name; or else the number or tuple that it spells; or the one with this label."""
    accented = (normalize(form, text) for form in ("NFC", "NFD"))  # a file and a keyboard may differ in this
    for node in (text, text.strip(), *accented, *_spelled(text), f"{text}.0"):
        if node in names:
            return node
    composed = normalize("NFC", text)
    labelled = [node for node, label in labels.items() if normalize("NFC", label) == composed]
    if len(labelled) > 1:
        raise ProblemError(f"several nodes are labelled {brief(text)}; choose one of {brief(labelled)}")
    if not labelled:
        raise unknown_node(text, names, labels)
    return labelled[0]


def unknown_node(node: Any, names: Names, labels: Mapping[Any, str]) -> ProblemError:
    message = f"the graph has no node {brief(node)}"
    near = [other for other in (str(node), *_spelled(str(node))) if other in names][:1]
    point = next(iter(_spelled(str(node))), None)
    if isinstance(point, tuple) and list(map(type, point)) == [float, float] and not near:
        return ProblemError(
            f"{message}; for the node nearest to a point, use graph.nearest(x, y), or near:X,Y"
        )
    if isinstance(names, CountedNames) and not near:
        return ProblemError(
            f"{message}: its nodes are the integers {names.first} to {names.first + len(names) - 1}"
        )
    if near := near or _near(str(node), names, labels):
        shown = (
            f"{brief(other)} ({brief(labels[other])})" if other in labels else brief(other) for other in near
        )
        return ProblemError(f"{message}; did you mean {' or '.join(shown)}?")
    return ProblemError(f"{message}; its nodes are such as {', '.join(map(brief, names[:3]))}")


def _spelled(text: str) -> list[Any]:
    from ast import literal_eval

    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        value = literal_eval(text.strip())
        return [] if isinstance(value, str) else [tuple(value) if isinstance(value, list) else value]
    return []


def _near(text: str, names: Names, labels: Mapping[Any, str]) -> list[Any]:
    from difflib import get_close_matches

    text = text.casefold()[:200]
    called = {label.casefold(): node for node, label in labels.items()}
    called |= {str(node).casefold(): node for node in names}
    if text in called:
        return [called[text]]
    spellings = list(called)
    # Comparing is slow, so a large graph is narrowed to the names that share half of this one, or more.
    for size in (len(text) // 2, len(text) * 3 // 4):
        if len(spellings) > _MOST_COMPARED:
            start, end = text[:size], text[len(text) - size :]
            spellings = [
                name for name in spellings if name.startswith(start) or name.endswith(end)
            ] or spellings
    near = (
        get_close_matches(text, spellings[:_MOST_COMPARED], 3)
        or [name for name in called if text in name][:3]
    )
    return list(dict.fromkeys(called[name] for name in near))
