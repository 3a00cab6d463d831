"""The brackets and words of a PDDL file, with the lines that errors name."""

from collections.abc import Iterable
from typing import Any

from rumbo.core.errors import FormatError, brief
from rumbo.core.names import suggestion
from rumbo.files.text import FilePath

MAX_NESTING = 100


class Group(list[Any]):
    """What stands between two brackets: words in lower case, and other groups."""

    __slots__ = ("line",)
    line: int

    @property
    def head(self) -> str:
        """The first word, or nothing if the group does not begin with a word."""
        return self[0] if self and isinstance(self[0], str) else ""


def _words(line: str) -> list[str]:
    return line.partition(";")[0].replace("(", " ( ").replace(")", " ) ").replace("?", " ?").split()


class Source:
    """A file of the form `(define (KIND name) sections…)`."""

    def __init__(self, path: FilePath, text: str, kind: str):
        self.path = path
        self.lines = text.lower().split("\n")
        self.whole = self._definition(self._groups(), kind)
        self.name: str = self.whole[1][1]
        self.sections: list[Group] = [self.group(item, self.whole, "a section") for item in self.whole[2:]]

    def _groups(self) -> Group:
        group = Group()
        group.line = 1
        around: list[Group] = []
        for number, line in enumerate(self.lines, 1):
            for word in _words(line):
                if word == "(":
                    if len(around) == MAX_NESTING:
                        raise FormatError(f"brackets nest more than {MAX_NESTING} deep", self.path, number)
                    around.append(group)
                    group = Group()
                    group.line = number
                    around[-1].append(group)
                elif word != ")":
                    group.append(word)
                elif around:
                    group = around.pop()
                else:
                    raise FormatError("this ) closes nothing", self.path, number)
        if around:
            raise self.error("this ( is never closed", _left_open(group))
        return group

    def _definition(self, top: Group, kind: str) -> Group:
        # Files of the first competitions begin with Lisp's (in-package …).
        items = [item for item in top if not (isinstance(item, Group) and item.head == "in-package")]
        whole = items[0] if items else None
        expected = f"expected (define ({kind} NAME) …)"
        if not isinstance(whole, Group):
            raise self.error(expected, top, whole)
        title = whole[1] if whole.head == "define" and len(whole) > 1 else None
        if not (isinstance(title, Group) and len(title) == 2 and isinstance(title[1], str)):
            raise self.error(expected, whole)
        if title.head != kind:
            raise self.error(f"{expected}, but this file defines a {brief(title.head)}", title)
        if len(items) > 1:
            message = "this stands after the end of the definition; is there a ) too many before it?"
            raise self.error(message, top, items[1])
        return whole

    def error(self, message: str, group: Group, item: Any = None) -> FormatError:
        """An error at the group, or at one of its items."""
        line = item.line if isinstance(item, Group) else group.line
        if isinstance(item, str):
            later = range(line, len(self.lines) + 1)
            line = next((number for number in later if item in _words(self.lines[number - 1])), line)
        return FormatError(message, self.path, line)

    def undeclared(self, what: str, name: str, known: Iterable[str], group: Group) -> FormatError:
        return self.error(f"the {what} {brief(name)} is not declared{suggestion(name, known)}", group, name)

    def unsupported(self, feature: str, group: Group, word: str) -> FormatError:
        return self.error(f"{feature} are not supported: {word}", group, word)

    def group(self, item: Any, within: Group, what: str) -> Group:
        if not isinstance(item, Group):
            raise self.error(f"expected {what} in brackets, not {brief(item)}", within, item)
        return item

    def word(self, item: Any, within: Group, what: str) -> str:
        if not isinstance(item, str):
            raise self.error(f"expected {what}, not a bracket", within, item)
        return item

    def require_length(self, group: Group, length: int, form: str) -> None:
        if len(group) != length:
            raise self.error(f"expected {form}", group)

    def typed(self, group: Group, start: int = 0) -> list[tuple[str, tuple[str, ...]]]:
        """A list such as `a b - t c`, as pairs of a name and its types. There are several after `either`."""
        pairs: list[tuple[str, tuple[str, ...]]] = []
        names: list[str] = []
        items = iter(group[start:])
        for item in items:
            name = self.word(item, group, "a name")
            if not name.startswith("-"):
                names.append(name)
                continue
            kind = name[1:] or next(items, None)
            if kind is None:
                raise self.error("expected a type after -", group)
            listed = kind[1:] if isinstance(kind, Group) and kind.head == "either" else [kind]
            types = tuple(self.word(one, group, "a type") for one in listed)
            pairs += [(name, types) for name in names]
            names = []
        return pairs + [(name, ("object",)) for name in names]


def _left_open(group: Group) -> Group:
    """The group that most likely lacks its bracket. A section that does has swallowed the next one."""
    for item in group:
        if isinstance(item, Group) and any(
            isinstance(inner, Group) and inner.head.startswith(":") for inner in item
        ):
            return item
    return group
