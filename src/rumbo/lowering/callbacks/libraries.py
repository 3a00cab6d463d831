"""Which functions of other libraries may be called back.

A search repeats some calls and makes some ahead of time. So only a function that does nothing but work out its result
may be called back, and only these libraries are known to be made of such.
"""

import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

_IN_PYTHON_ITSELF = """
    abc array ast base64 binascii bisect blake2 builtins cmath collections collections_abc colorsys contextlib copy
    dataclasses decimal difflib enum fractions functools graphlib hashlib heapq hmac itertools json math md5 numbers
    operator re reprlib sha1 sha2 sha3 sha256 sha512 sre statistics string struct textwrap types typing
    unicodedata zlib
"""
_INSTALLED = "chess haversine Levenshtein networkx numpy rapidfuzz scipy shapely sortedcontainers sympy"
_PURE = {*_IN_PYTHON_ITSELF.split(), *_INSTALLED.split()}
_IMPURE_PARTS = {
    "random",
    "io",
    "engine",
    "pgn",
    "polyglot",
    "syzygy",
    "gaviota",
    "readwrite",
    "drawing",
    "geocoders",
}
_IMPURE_NAMES = re.compile(
    r"(print|input|open|exec|eval|compile_command|breakpoint|exit|quit|help|id|globals|locals|vars|__import__|load"
    r"|dump|tofile|fromfile|memmap|rvs|samples?|choices?|shuffle|seed|copyto|place|put|putmask|at|chdir)$"
    r"|(save|loadtxt|genfromtxt|read_|write|print_|pprint|set_?(err|context|printoptions|attr)|delattr|fill_)"
    r"|(set|add)_\w*(attributes|path|cycle|star)$|.*random"
)
_CHANGING_METHODS = re.compile(
    r"(add|append|clear|discard|extend|fill|insert|partition|pop|push|put|remove|reset|resize|reverse|rotate|sort|"
    r"subtract|update|apply|set|setdefault|setflags|move_to_end|popleft|popitem|appendleft|extendleft|send|close)"
    r"($|_)|\w+_update$|__(set|del)\w+__$|__i(add|sub|mul|truediv|floordiv|mod|pow|and|or|xor|[lr]shift|matmul)__$"
)
_CHANGING_FUNCTIONS = re.compile(
    r"heap(push|pop|ify|replace)|insort|(set|del)item$|\w+_into$|readinto$"
    r"|i(add|sub|mul|truediv|floordiv|mod|pow|and|or|xor|[lr]shift|matmul|concat)$"
)
_CHANGING_KEYWORDS = re.compile(r"out$|output$|inplace$|overwrite")
_ADVICE = {
    "print": "remove it, or print from `progress=`",
    "logg": "remove it, or log from `progress=`",
    "random": "the functions must give the same answer each time, so draw the numbers before the search",
    "time.": "a search has `max_seconds`, and `stats.seconds` says how long it took",
    "io.": "read and write files before or after the search",
}
_OTHER_ADVICE = "write it as plain Python, or work out its results before the search"
_OF_CHANCE = {"seed", "random_state", "rng"}


def module_of(value: Any) -> str:
    """The name of the module that a function, a class, a module or an object comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, FunctionType) and "__name__" in value.__globals__:
        return str(value.__globals__["__name__"])  # A wrapper takes the `__module__` of what it wraps.
    owner = getattr(value, "__objclass__", None) or getattr(value, "__self__", None)
    if isinstance(owner, ModuleType):
        return owner.__name__
    if owner is not None and (inspect.isbuiltin(value) or inspect.ismethoddescriptor(value)):
        return str((owner if isinstance(owner, type) else type(owner)).__module__)
    named = value if isinstance(value, type) or inspect.isroutine(value) else type(value)
    return str(getattr(named, "__module__", None) or "")


def is_pure_module(name: str) -> bool:
    parts = [part.lstrip("_") for part in name.split(".")]
    return parts[0] in _PURE and _IMPURE_PARTS.isdisjoint(parts)


def is_pure(function: Any) -> bool:
    """Whether this function or class of a library changes nothing but, if it is a method, its own object."""
    if not is_pure_module(module_of(function)) or _IMPURE_NAMES.match(getattr(function, "__name__", "")):
        return False
    if module_of(function).startswith(("networkx", "scipy")):
        with suppress(TypeError, ValueError):
            return _OF_CHANCE.isdisjoint(inspect.signature(function).parameters)
    return True


def advice_for(function: Any) -> str:
    """What to do about a call that may not be made."""
    words = f"{module_of(function)}.{getattr(function, '__qualname__', '')}".lower()
    return next((hint for word, hint in _ADVICE.items() if word in words), _OTHER_ADVICE)


def is_library_object(value: Any) -> bool:
    """Whether it is an object of such a library, that is not used up by being read."""
    module = type(value).__module__
    return (
        is_pure_module(module)
        and module != "builtins"
        and not isinstance(value, Iterator | ModuleType | type)
    )


def is_pure_method(name: str) -> bool:
    return not _IMPURE_NAMES.match(name)


def changes_its_object(method: str) -> bool:
    return bool(_CHANGING_METHODS.match(method))


def changes_what_it_is_given(function: str) -> bool:
    return bool(_CHANGING_FUNCTIONS.match(function))


def changes_an_argument(keyword: str) -> bool:
    return bool(_CHANGING_KEYWORDS.match(keyword))
