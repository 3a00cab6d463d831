"""All that a function of the user's could touch when Python runs it, found from its code without running it.

The function may be called back only if it reaches nothing but plain data, other such functions and the libraries of
`libraries.py`. Then whatever it changes can be saved, and put back after a call that Python would not have made.
"""

import ast
import builtins
import dis
import functools
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from types import FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from rumbo.lowering.callbacks import libraries
from rumbo.lowering.evaluate.syntax.source import definition_of, nested_code
from rumbo.lowering.model import classes
from rumbo.lowering.model.captured import is_buffer
from rumbo.lowering.model.kinds import Unbound, Unrepresentable
from rumbo.lowering.model.written import CHANGEABLE, HOLDERS, Variable
from rumbo.lowering.snapshots import ATOMS

_CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
_MAKE_THEIR_LIKE = {"type", "__class__", "replace", "cls"}
_CACHED = type(functools.cache(len))
_NEW_CONTAINERS = (
    ast.List,
    ast.Set,
    ast.Dict,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.BinOp,
    ast.Constant,
)
_MAKERS = {
    "list", "set", "dict", "sorted", "deque", "defaultdict", "bytearray", "copy", "deepcopy", "zeros", "ones", "empty",
    "full", "array", "zeros_like", "md5", "sha1", "sha256", "new", "len", "int", "float", "sum", "min", "max", "abs",
}  # fmt: skip


class Unsafe(Exception):
    """It reaches something whose effects could not be undone. The message names that."""


class Reach:
    def __init__(self) -> None:
        self.names: set[str] = set()
        """Those of all the attributes that the code mentions."""
        self.may_write = False
        self.containers: list[Any] = []
        self.arrays: list[Any] = []
        self.outer: list[Variable] = []
        """The globals and cells that the code reads or assigns to."""
        self.owners: list[Any] = []
        self._assigned_outer: list[Variable] = []
        self._assigned_names: set[str] = set()
        self._library_variables: list[Variable] = []
        self._unsaveable: list[Any] = []
        self._uses_library = False
        self._seen: dict[int, Any] = {}
        self._classes: dict[type, bool] = {}  # whether each is named itself, and so may be called
        self._modules: list[ModuleType] = []

    def add(self, values: Iterable[Any]) -> None:
        """Take in these functions or arguments too, or raise Unsafe."""
        level = list(values)
        while level := self._visit(level) or [each for each in self._named() if self._is_new(each)]:
            pass
        if self._uses_library:
            # The methods of a library's objects are known only by their names.
            own = {name for owner in self.owners if _is_users(type(owner)) for name in dir(type(owner))}
            own |= {name for owner in self.owners for name in classes.instance_dict(owner)}
            for name in sorted(self.names - own):
                if not libraries.is_pure_method(name):
                    raise Unsafe(f"`{name}`")
        if self.may_write and self._unsaveable and any(map(libraries.changes_its_object, self.names)):
            raise Unsafe(f"a captured {type(self._unsaveable[0]).__name__}, which it may change")

    @property
    def variables(self) -> list[Variable]:
        """Those that the code may assign to."""
        attributes = [
            Variable(vars(owner) if isinstance(owner, ModuleType) else owner, name)
            for owner in self.owners
            for name in self._assigned_names
        ]
        return [*self._assigned_outer, *attributes, *self._library_variables]

    def _is_new(self, value: Any) -> bool:
        return type(value) not in ATOMS and value is not Unbound and id(value) not in self._seen

    def _visit(self, level: list[Any]) -> list[Any]:
        below: list[Any] = []
        for cls in set(map(type, level)) - ATOMS:
            new = {id(each): each for each in level if type(each) is cls and id(each) not in self._seen}
            self._seen |= new
            if issubclass(cls, HOLDERS):
                below += self._contents(cls, list(new.values()))
            for each in new.values() if cls.__module__ != "builtins" or not issubclass(cls, HOLDERS) else ():
                below += self._parts(each)
        return below

    def _contents(self, cls: type, alike: list[Any]) -> Iterable[Any]:
        if issubclass(cls, CHANGEABLE):
            self.containers += alike
        if issubclass(cls, defaultdict):
            self.may_write = True
        base: Any = next(base for base in HOLDERS if issubclass(cls, base))
        values = map(base.values, alike) if base in (dict, MappingProxyType) else ()
        factories = [each.default_factory for each in alike] if issubclass(cls, defaultdict) else ()
        return chain(*map(base.__iter__, alike), *values, factories)

    def _parts(self, value: Any) -> Iterable[Any]:
        cls, module = type(value), libraries.module_of(value) if not _is_users(type(value)) else ""
        if cls is FunctionType and not _is_from_library(module):
            return [] if value.__code__.co_qualname.startswith("__create_fn__") else self._function(value)
        if cls is MethodType:
            return [value.__func__, value.__self__]
        if cls in (staticmethod, classmethod):
            return [value.__func__]
        if cls is property:
            return [value.fget, value.fset]
        if cls is functools.partial:
            return [value.func, value.args, *value.keywords.values()]
        if cls is functools.cached_property:
            self._assigned_names.add(value.attrname)
            return [value.func]
        if cls is _CACHED:
            return self._cached(value.__wrapped__)
        if isinstance(value, ModuleType):
            if _is_from_library(module) and not libraries.is_pure_module(module):
                raise Unsafe(f"`{module}`")
            self._modules.append(value)
            self._uses_library |= _is_from_library(module) and module != "math"
            return []
        if _is_users(value if isinstance(value, type) else cls):
            self.owners.append(value)
            named = value if isinstance(value, type) else cls
            self._classes[named] = self._classes.get(named, False) or named is value
            return []
        return self._of_library(value)

    def _cached(self, function: Any) -> list[Any]:
        """What a cache holds cannot be put back, so its function must change nothing else."""
        inner = Reach()
        inner._seen = {key: each for key, each in self._seen.items() if type(each) is _CACHED}
        inner.add([function])
        if inner.may_write:
            raise Unsafe(f"the cached `{function.__name__}`, which may change something")
        return [function]

    def _of_library(self, value: Any) -> Iterable[Any]:
        if isinstance(value, Iterator):
            raise Unsafe(f"a captured {type(value).__name__}, which is used up as it is read")
        self._uses_library |= libraries.module_of(value) not in ("builtins", "math")
        if is_buffer(value):
            self.arrays.append(value)
            return list(value.flat) if getattr(value, "dtype", None) == "O" else []
        if not libraries.is_pure(value):
            raise Unsafe(f"`{getattr(value, '__name__', None) or type(value).__name__}`")
        if callable(value):
            receiver = getattr(value, "__self__", None)
            self.may_write |= libraries.changes_its_object(getattr(value, "__name__", "")) and not (
                receiver is None or isinstance(receiver, ModuleType)
            )
            wrapped = vars(value).get("__wrapped__") if type(value) is FunctionType else None
            return [wrapped, None if isinstance(receiver, ModuleType) else receiver]
        if not classes.is_plain_class(type(value)):
            if any(map(libraries.changes_its_object, dir(value))) and hasattr(value, "update"):
                self._unsaveable.append(value)
            return []
        variables = [Variable(value, name) for name in classes.attribute_names(value)]
        self._library_variables += variables
        self.owners.append(value)
        return [each.get() for each in variables if _is_of_the_users(each.get())]

    def _function(self, function: FunctionType) -> Iterator[Any]:
        code, space = function.__code__, function.__globals__
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        self.owners.append(function)
        self.may_write |= _may_write(function)
        yield from (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
        for step in chain.from_iterable(map(dis.get_instructions, nested_code(code))):
            name, action = step.argval, step.opname
            if action.endswith(("_GLOBAL", "_NAME")) and action != "IMPORT_NAME":
                variable = Variable(space, name)
            elif action.endswith("_DEREF") and name in cells:
                variable = Variable(cells[name], name)
            else:
                if action == "IMPORT_NAME":
                    yield _imported(name)
                elif step.opcode in dis.hasname:
                    self.names.add(name)
                    if action in ("STORE_ATTR", "DELETE_ATTR"):
                        self._assigned_names.add(name)
                continue
            self.outer.append(variable)
            if action.startswith(("STORE", "DELETE")):
                self._assigned_outer.append(variable)
            if (value := variable.get()) is Unbound:
                self.names.add(name)
                value = vars(builtins).get(name)
            yield value

    def _named(self) -> Iterator[Any]:
        """The attributes, of all that has been met, that the code may read."""
        reads_any = not self.names.isdisjoint(
            ("getattr", "hasattr", "__dict__", "attrgetter", "methodcaller")
        )
        for module in self._modules:
            for name in self.names:
                is_lazy = _is_from_library(module.__name__) and name in dir(module)
                yield getattr(module, name, None) if is_lazy else vars(module).get(name)
            if module not in self.owners and not _is_from_library(module.__name__):
                self.owners.append(module)
        for owner in self.owners:
            if not isinstance(owner, type | ModuleType) and (
                type(owner) is FunctionType or _is_users(type(owner))
            ):
                for name in classes.attribute_names(owner):
                    if reads_any or name in self.names:
                        yield object.__getattribute__(owner, name)
        for cls, is_named in list(self._classes.items()):
            may_be_made = is_named or not self.names.isdisjoint(_MAKE_THEIR_LIKE)
            for base in filter(_is_users, (*cls.__mro__, type(cls))):
                for name, value in vars(base).items():
                    is_special = name.startswith("__") and (may_be_made or name not in _CONSTRUCTORS)
                    if name in self.names or ((reads_any or is_special) and _is_code(value)):
                        yield value


def _is_of_the_users(value: Any) -> bool:
    """For what a library's object holds. Its other parts are taken to be as harmless as itself."""
    if isinstance(value, FunctionType | MethodType):
        return not _is_from_library(libraries.module_of(value))
    return isinstance(value, HOLDERS) or _is_users(type(value)) or is_buffer(value)


def _is_code(value: Any) -> bool:
    return isinstance(value, FunctionType | property | staticmethod | classmethod)


def _is_from_library(module: str) -> bool:
    top = module.partition(".")[0]
    return top in sys.stdlib_module_names or libraries.is_pure_module(top) or top.startswith("namedtuple_")


def _is_users(cls: type) -> bool:
    return cls is SimpleNamespace or (
        classes.is_written_in_python(cls) and not _is_from_library(cls.__module__)
    )


def _imported(name: str) -> Any:
    if name not in sys.modules and not libraries.is_pure_module(name):
        raise Unsafe(f"`{name}`")
    return sys.modules.get(name)


def _may_write(function: FunctionType) -> bool:
    """Whether it may change anything but the containers that it has plainly made itself."""
    with suppress(Unrepresentable):
        tree = definition_of(function).node
        made = _made_here(tree)
        if function.__name__ in _CONSTRUCTORS and tree.args.args:
            made[tree.args.args[0].arg] = 1
        free = function.__code__.co_freevars
        for node in ast.walk(tree):
            if isinstance(node, ast.Global) or (
                isinstance(node, ast.Nonlocal) and set(node.names) & set(free)
            ):
                return True
            if any(not _is_own(each, made) for each in _changed_by(node)):
                return True
        return False
    return True


def _changed_by(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
        yield node.value
    if isinstance(node, ast.AugAssign) and isinstance(node.value, ast.List | ast.Set | ast.ListComp):
        yield node.target
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        yield node.target
    if isinstance(node, ast.Call):
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if libraries.changes_what_it_is_given(name):
            yield from node.args[:2] if name.endswith("_into") else node.args[:1]
        elif isinstance(node.func, ast.Attribute) and libraries.changes_its_object(name):
            yield node.func.value
        yield from (each.value for each in node.keywords if libraries.changes_an_argument(each.arg or ""))


def _made_here(tree: ast.AST) -> dict[str, int]:
    """The variables that only ever hold something new, and how many levels of it are new."""
    new = {
        target: 2 if isinstance(node.value, ast.ListComp) else 1
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign) and _is_new_object(node.value)
        for target in node.targets
    }
    updates = {node.target for node in ast.walk(tree) if isinstance(node, ast.AugAssign)}
    depths: dict[str, int] = {node.arg: 0 for node in ast.walk(tree) if isinstance(node, ast.arg)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node not in updates:
            depths[node.id] = min(depths.get(node.id, 2), new.get(node, 0))
    return depths


def _is_new_object(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        return name in _MAKERS or name[:1].isupper()
    return isinstance(node, _NEW_CONTAINERS)


def _is_own(node: ast.expr, made: dict[str, int]) -> bool:
    depth = 1
    while isinstance(node, ast.Subscript):
        node, depth = node.value, depth + 1
    return isinstance(node, ast.Name) and made.get(node.id, 0) >= depth
