"""From a function to its syntax tree, and what can be told from the tree alone."""

import ast
import dis
import linecache
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from types import CodeType, FunctionType
from typing import Any

from rumbo.engine import definitions
from rumbo.engine.parts import source_of
from rumbo.lowering.model.kinds import Unrepresentable

FunctionNode = ast.FunctionDef | ast.Lambda
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_WORTH_A_ROUTINE = 80  # nodes
_OF_COUNTERS = "eq ne le lt ge gt add sub or and pos neg iadd isub ior iand"
_BORROWED = {
    vars(Counter)[name]
    for name in ("total", "_keep_positive", *(f"__{each}__" for each in _OF_COUNTERS.split()))
}


class Definition:
    """A `def` or a `lambda`."""

    def __init__(self, node: FunctionNode):
        self.node = node
        self.name = getattr(node, "name", "lambda")
        self.body = node.body if isinstance(node, ast.FunctionDef) else [_as_return(node.body)]
        own = list(_own_nodes(self.body))
        declared = {
            name for each in own if isinstance(each, ast.Nonlocal | ast.Global) for name in each.names
        }
        parameters = {each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)}
        self.locals = (parameters | set(_bound_names(own))) - declared
        self.globals = {name for each in own if isinstance(each, ast.Global) for name in each.names}
        self.is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own)
        nested = {each.name for each in own if isinstance(each, ast.FunctionDef)}
        returned = [each.value for each in own if isinstance(each, ast.Return)]
        self.must_inline = self.is_generator or any(
            isinstance(each, ast.Lambda | ast.GeneratorExp) or getattr(each, "id", None) in nested
            for each in returned
        )
        loops = any(isinstance(each, (ast.For, ast.While, *_COMPREHENSIONS)) for each in own)
        called = {getattr(each.func, "id", None) for each in own if isinstance(each, ast.Call)}
        self.is_quick = not loops and called <= {"abs", "divmod", "int", "len", "max", "min"}
        self.is_large = loops or len(own) > _WORTH_A_ROUTINE

    @property
    def free_names(self) -> set[str]:
        return {each.id for each in ast.walk(self.node) if isinstance(each, ast.Name)} - self.locals

    def reads_once(self, name: str) -> bool:
        """Whether the variable is read at most once for each time that it is assigned."""
        places: dict[type, list[ast.AST | None]] = {ast.Load: [], ast.Store: [], ast.Del: []}
        for node, repeater in _with_repeaters(self.body, None):
            if isinstance(node, ast.Name) and node.id == name:
                places[type(node.ctx)].append(repeater)
        reads, writes = places[ast.Load], places[ast.Store] or [None]
        return not reads or (len(reads) == 1 and all(write is reads[0] for write in writes))

    def only_reads(self, name: str) -> bool:
        """Whether the container in this variable is only indexed, searched and looked through."""
        reads = [each for each in ast.walk(self.node) if getattr(each, "id", None) == name]
        harmless = {_container_read_by(each) for each in ast.walk(self.node)}
        return sum(each not in harmless for each in reads) == 1  # the assignment


def _container_read_by(node: ast.AST) -> ast.AST | None:
    if isinstance(node, ast.For | ast.comprehension):
        return node.iter
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        return node.value
    if isinstance(node, ast.Compare):
        return node.comparators[-1]
    if isinstance(node, ast.Attribute) and node.attr in ("items", "keys", "values", "get", "index", "count"):
        return node.value
    if isinstance(node, ast.Call) and getattr(node.func, "id", None) in ("enumerate", "len", "zip"):
        return node.args[0] if node.args else None
    return None


define = lru_cache(maxsize=1024)(Definition)


def _as_return(value: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Return(value), value)


def _own_nodes(nodes: Any) -> Iterator[ast.AST]:
    """The nodes of a scope, apart from the targets of its comprehensions."""
    pending = list(nodes)
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)


def _bound_names(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.FunctionDef | ast.MatchAs | ast.MatchStar) and node.name:
            yield node.name


def _with_repeaters(nodes: Any, repeater: ast.AST | None) -> Iterator[tuple[ast.AST, ast.AST | None]]:
    """Each node, with the innermost loop or function that may run it many times."""
    for node in nodes:
        yield node, repeater
        once = node.generators[0].iter if isinstance(node, _COMPREHENSIONS) else None
        once = node.iter if isinstance(node, ast.For) else once
        repeats = isinstance(node, (ast.For, ast.While, *_SCOPES, *_COMPREHENSIONS))
        skipped = set(ast.walk(once)) if once else set()
        inside = _with_repeaters(ast.iter_child_nodes(node), node if repeats else repeater)
        yield from (pair for pair in inside if pair[0] not in skipped)
        yield from _with_repeaters([once] if once else [], repeater)


def is_ours(function: FunctionType) -> bool:
    """Errors in Rumbo's own helpers are laid at the line that used them."""
    module = function.__globals__.get("__name__", "")
    is_helper = module.startswith("rumbo.") and not module.startswith(("rumbo.examples", "rumbo.spaces"))
    return is_helper or is_borrowed(function)


def is_rumbos(function: FunctionType) -> bool:
    """Whether no error may point into it. The examples count as a user's code."""
    module = function.__globals__.get("__name__", "")
    return module.startswith("rumbo.") and not module.startswith("rumbo.examples")


def is_borrowed(function: FunctionType) -> bool:
    """Whether it is one of the standard library's that are lowered from their own source."""
    return function in _BORROWED


def definition_of(function: FunctionType) -> Definition:
    code = function.__code__
    if is_ours(function):
        return _our_definition(code, code.co_filename)
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    if not text and hasattr(linecache, "_getlines_from_code"):
        # From Python 3.13, what was typed at the prompt is kept apart from files. `inspect` reads it so too.
        text = "".join(linecache._getlines_from_code(code))
    if not text and code.co_filename == "<string>" and sys.argv[:1] == ["-c"]:
        text = sys.orig_argv[-len(sys.argv)]
    found = _find(code, text, True) if text else None
    if found is None and (not text or code.co_filename == "<string>"):
        raise Unrepresentable(
            f"{code.co_name}, because its source cannot be found; define it in a file or a notebook cell"
        )
    if found is None:
        linecache.checkcache(code.co_filename)
        found = _find(code, "".join(linecache.getlines(code.co_filename, function.__globals__)), True)
    if found is None:
        raise Unrepresentable(
            f"{code.co_name}, because its file has changed since it was loaded; load it again"
        )
    return found


@cache
def _our_definition(code: CodeType, file: str) -> Definition:
    if code.co_name != "<lambda>":
        return define(definitions.definition(code, file))
    found = _find(code, source_of(file), False)
    assert found
    return found


@lru_cache(maxsize=1024)
def _find(code: CodeType, text: str, verify: bool) -> Definition | None:
    nodes, compiled = _parse(text)
    # pytest rewrites the asserts of a test module, and their code with them.
    rewritten = any("@py" in name for each in nested_code(code) for name in each.co_names)
    namesakes = compiled.get((code.co_name, code.co_firstlineno), [])
    if verify and not rewritten and code not in namesakes and _gist(code) not in map(_gist, namesakes):
        return None
    candidates = nodes.get((code.co_name, code.co_firstlineno), [])
    if len(candidates) > 1:
        spans = [span for span in code.co_positions() if None not in span and span[2:] != (0, 0)]
        if not spans:
            raise Unrepresentable(
                "this lambda, which shares its line with another; give it a line of its own"
            )
        # Some versions of Python place the return at the whole lambda.
        candidates = [
            node
            for node in candidates
            if any(_covers(node.body, span) for span in spans) and all(_covers(node, span) for span in spans)
        ]
    return define(max(candidates, key=lambda node: node.col_offset)) if candidates else None


def _covers(node: Any, span: Any) -> bool:
    line, end_line, column, end_column = span
    return bool(
        (node.lineno, node.col_offset) <= (line, column)
        and (end_line, end_column) <= (node.end_lineno, node.end_col_offset)
    )


@lru_cache(maxsize=32)
def _parse(text: str) -> tuple[dict[Any, list[Any]], dict[Any, list[CodeType]]]:
    """The functions of a file, as trees and as code, by name and first line."""
    nodes: dict[Any, list[Any]] = {}
    compiled: dict[Any, list[CodeType]] = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            module = compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError):
        return nodes, compiled
    for node in ast.walk(tree):
        if isinstance(node, ast.Lambda):
            nodes.setdefault(("<lambda>", node.lineno), []).append(node)
        elif isinstance(node, ast.FunctionDef):
            first = node.decorator_list[0] if node.decorator_list else node
            nodes.setdefault((node.name, first.lineno), []).append(node)
    for code in nested_code(module):
        compiled.setdefault((code.co_name, code.co_firstlineno), []).append(code)
    return nodes, compiled


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of every function and class that is defined inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def _gist(code: CodeType) -> list[Any]:
    """The instructions, without the choices that depend on what else was compiled along with them."""
    return [
        (step.opname.replace("METHOD", "ATTR"), None if step.opcode in dis.hasjrel else repr(step.argval))
        for each in nested_code(code)
        for step in dis.get_instructions(each)
        if step.opname not in ("PUSH_NULL", "EXTENDED_ARG", "NOP") and not isinstance(step.argval, CodeType)
    ]
