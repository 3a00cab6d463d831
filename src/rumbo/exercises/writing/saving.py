"""Writing exercises to files."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from rumbo.core.errors import FormatError, ProblemError
from rumbo.core.system.files import replace_file
from rumbo.exercises.sheet import Exercise
from rumbo.exercises.writing import html, latex, layout

FilePath = str | PathLike[str]
STUDENT = "{student}"
_DOCUMENTS = {".html": html.document, ".htm": html.document, ".tex": latex.document}
_LONGEST_NAME = 50  # letters; at four bytes each they still fit in a file's name


def save(
    exercises: Exercise | Sequence[Exercise], *paths: FilePath, key: FilePath | None = None
) -> list[Path]:
    """Write one exercise or several to each of the paths, and return the files. Each is replaced whole or not at all.

    An .html or .tex file has the questions, each on pages of its own, and then their keys. With `key`, the keys go
    in that file instead. A .toml file, or .tree for a game, is the exercise's own file, to edit and solve again.

    `{student}` in a name makes a file for each student. Own files are always one for each.
    """
    return write(contents(exercises, paths, key))


def contents(
    exercises: Exercise | Sequence[Exercise], paths: Sequence[FilePath], key: FilePath | None
) -> dict[Path, str]:
    """The text of each file. All are made before any is written, so that a mistake leaves nothing half done."""
    sheets = [exercises] if isinstance(exercises, Exercise) else list(exercises)
    if not sheets:
        raise ProblemError("there is no exercise to write")
    wanted = [(Path(path), [layout.question] if key else [layout.question, layout.key]) for path in paths]
    if key is not None:
        if Path(key).suffix.lower() not in _DOCUMENTS:
            raise FormatError("the key's name must end in .html or .tex", key)
        wanted.append((Path(key), [layout.key]))
    texts: dict[Path, str] = {}
    for path, makers in wanted:
        for file, group in _files(path, sheets):
            if any(_same_place(file, other) for other in texts):
                raise FormatError(
                    "would be written twice: give each file, and each student, a name of its own", file
                )
            if not file.parent.is_dir():
                raise FormatError("cannot be written: there is no such folder", file)
            if document := _DOCUMENTS.get(file.suffix.lower()):
                texts[file] = document(group[0].title, [make(sheet) for make in makers for sheet in group])
            else:
                texts[file] = group[0].source
    return texts


def write(texts: dict[Path, str]) -> list[Path]:
    for file, text in texts.items():
        try:
            replace_file(file.resolve(), text.encode())
        except OSError as error:
            raise FormatError(f"cannot be written: {error.strerror}", file) from None
    return list(texts)


def _files(path: Path, sheets: list[Exercise]) -> list[tuple[Path, list[Exercise]]]:
    """The files that a name stands for, each with the exercises that go in it."""
    is_document = path.suffix.lower() in _DOCUMENTS
    for sheet in sheets:
        if not is_document and path.suffix.lower() != sheet.ending:
            raise FormatError(
                f"the name must end in .html, .tex, or {sheet.ending} for the exercise's own file", path
            )
    if STUDENT not in path.name:
        if is_document or len(sheets) == 1:
            return [(path, sheets)]
        path = path.with_stem(f"{path.stem}-{STUDENT}")
    names = (re.sub(r"\W+", "-", sheet.student or "").strip("-")[:_LONGEST_NAME] for sheet in sheets)
    return [
        (path.with_name(path.name.replace(STUDENT, name or str(at))), [sheet])
        for at, (name, sheet) in enumerate(zip(names, sheets, strict=True), 1)
    ]


def _same_place(one: Path, other: Path) -> bool:
    """Whether two names could be one file, also where the file system ignores case."""
    return one.name.casefold() == other.name.casefold() and one.parent.resolve() == other.parent.resolve()
