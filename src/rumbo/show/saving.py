"""Writing a picture or a page to a file."""

from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, Unpack

from rumbo.core.errors import FormatError
from rumbo.core.shown import family_of
from rumbo.core.system.files import replace_file
from rumbo.show.pictures.diagram import Picture
from rumbo.show.pictures.pictures import picture, suited
from rumbo.show.replays.page import Page, replay

_FORMATS = {
    ".svg": "svg",
    ".png": "png",
    ".pdf": "pdf",
    ".dot": "dot",
    ".gv": "dot",
    ".html": "html",
    ".htm": "html",
}
_TABLES = {".tex": "latex", ".md": "markdown", ".csv": "csv", ".txt": "table"}


class SaveOptions(TypedDict, total=False):
    kind: str | None
    max_nodes: int
    pruned: bool
    title: str


def save(thing: Any, path: str | PathLike[str], **options: Unpack[SaveOptions]) -> None:
    """Write a picture (.svg, .png, .pdf, .dot) or a replay (.html). The file is replaced whole or not at all.

    `thing` is a result, a list of results to replay side by side, a `Picture` or a `Page`.

    Options:
        kind: "tree", "graph", "map", "steps" or "tour". By default, what suits the problem.
        max_nodes: the most nodes that are drawn.
        pruned: whether a tree has the successors that were refused.
        title: the first line of a picture's caption, or the title of a page.
    """
    form = checked_format(path)
    if not isinstance(thing, Picture | Page):
        results = thing if isinstance(thing, list | tuple) else [thing]
        if form == "html" and "field" in map(family_of, results):
            raise FormatError("a field has no steps to replay; draw it as .svg, .png or .pdf", path)
        if form == "html":
            thing = replay(*results, **options)
        elif len(results) == 1:
            if form == "dot" and options.get("kind") is None:  # which cannot hold a map's pixels
                options["kind"] = next((kind for kind in suited(results[0]) if kind != "map"), None)
            thing = picture(results[0], **options)
        else:
            raise FormatError("a picture holds one search; an .html page holds several", path)
    elif options:
        raise TypeError(f"a {type(thing).__name__} is drawn already, and takes no options")
    if not hasattr(thing, form):
        raise FormatError(f"a {type(thing).__name__} cannot be written as {form.upper()}", path)
    content = getattr(thing, form)()
    try:
        replace_file(Path(path).resolve(), content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise FormatError(f"cannot be written: {error.strerror}", path) from None


def checked_format(path: str | PathLike[str]) -> str:
    """The format that the name asks for, if the file has a folder to go in."""
    file = Path(path)
    if file.suffix.lower() not in _FORMATS:
        hint = ""
        if form := _TABLES.get(file.suffix.lower()):
            hint = (
                f"; for a table, use `rumbo solve --trace-format {form}`, or format(result.trace, {form!r})"
            )
        raise FormatError(f"the name must end in .svg, .png, .pdf, .dot or .html{hint}", path)
    if not file.parent.is_dir():
        raise FormatError("cannot be written: there is no such folder", path)
    return _FORMATS[file.suffix.lower()]
