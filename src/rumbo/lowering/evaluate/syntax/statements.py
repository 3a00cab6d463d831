"""One function for each kind of statement. `execute` picks it by the class of the node."""

import __future__

import ast
import importlib
import sys
from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType
from typing import Any

from rumbo.engine.policy import is_unasked
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder, Label
from rumbo.lowering.evaluate.operations import attributes, iteration, laziness, operators, subscripts
from rumbo.lowering.evaluate.syntax import (
    accumulation,
    calls,
    conditions,
    expressions,
    flooding,
    frames,
    messages,
    newborns,
    patterns,
    surveying,
)
from rumbo.lowering.model.kinds import Unbound
from rumbo.lowering.model.values import NOTHING, Known, Value
from rumbo.lowering.writes import history

# Compiled code does not see Ctrl-C, so a loop that may never end is stopped after some seconds.
MAX_REPEATS = 1 << 30
_HANDLERS: dict[type, Callable[[Builder, Any], object]] = {}


def _lowers(*classes: type) -> Callable[[Any], Any]:
    def register(handler: Any) -> Any:
        _HANDLERS.update(dict.fromkeys(classes, handler))
        return handler

    return register


def execute(b: Builder, body: Sequence[ast.stmt]) -> None:
    makers = {} if b.context.frame.is_ours else newborns.additions(body)
    for node in body:
        handler = partial(_addition, makers[node]) if node in makers else _HANDLERS.get(type(node))
        if b.unit.is_survey and not b.context.frame.is_ours:
            surveying.run(b, node, partial(_execute_one, b, node, handler), execute)
        else:
            _execute_one(b, node, handler)


def _execute_one(b: Builder, node: ast.stmt, handler: Any) -> None:
    with history.statement(b, node):
        expressions.lower_node(b, node, handler)


def _addition(maker: ast.expr, b: Builder, node: ast.Assign) -> None:
    if not newborns.add_attribute(b, node, maker):
        _assignment(b, node)


def assign(b: Builder, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        frames.bind(b, target.id, value)
    elif isinstance(target, ast.Tuple | ast.List):
        star = next((at for at, each in enumerate(target.elts) if isinstance(each, ast.Starred)), None)
        for each, part in zip(target.elts, subscripts.unpack(b, value, len(target.elts), star), strict=True):
            assign(b, each.value if isinstance(each, ast.Starred) else each, part)
    elif isinstance(target, ast.Subscript):
        whole = expressions.evaluate(b, target.value)
        subscripts.set_item(b, whole, expressions.evaluate(b, target.slice), value)
    else:
        assert isinstance(target, ast.Attribute)
        whole = expressions.evaluate(b, target.value)
        attributes.set_attribute(b, whole, expressions.attribute_name(b, target), value)


@_lowers(ast.Pass, ast.Nonlocal, ast.Global)
def _nothing(b: Builder, node: ast.stmt) -> None:
    pass


@_lowers(ast.Expr)
def _expression(b: Builder, node: ast.Expr) -> None:
    if isinstance(node.value, ast.YieldFrom):
        expressions.yield_all(b, node.value)
    elif not flooding.visit(b, node):
        expressions.evaluate(b, node.value)


@_lowers(ast.Assign, ast.AnnAssign)
def _assignment(b: Builder, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value and not accumulation.lower(b, node):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        table = expressions.constant_table(b, node.value) if len(targets) == 1 else None
        if (
            table
            and isinstance(targets[0], ast.Name)
            and b.context.frame.definition.only_reads(targets[0].id)
        ):
            value: Value = table
        else:
            value = expressions.evaluate(b, node.value)
        if len(targets) > 1:
            value = laziness.keep_all(b, value)
        for target in targets:
            assign(b, target, value)


@_lowers(ast.AugAssign)
def _update(b: Builder, node: ast.AugAssign) -> None:
    def updated(old: Value) -> Value:
        return operators.in_place(b, operators.NAMES[type(node.op)], old, expressions.evaluate(b, node.value))

    if accumulation.lower(b, node):
        return
    target = node.target
    if isinstance(target, ast.Name):
        frames.bind(b, target.id, updated(frames.look_up(b, target.id)))
        return
    whole = expressions.evaluate(b, target.value)
    if isinstance(target, ast.Subscript):
        index = expressions.evaluate(b, target.slice)
        subscripts.set_item(b, whole, index, updated(subscripts.get_item(b, whole, index)))
    else:
        name = expressions.attribute_name(b, target)
        attributes.set_attribute(b, whole, name, updated(attributes.get_attribute(b, whole, name)))


@_lowers(ast.Delete)
def _delete(b: Builder, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name):
            frames.look_up(b, target.id)  # It is an error to delete a variable that has no value.
            frames.bind(b, target.id, b.captured.literal(Unbound))
        elif isinstance(target, ast.Subscript):
            subscripts.delete_item(
                b, expressions.evaluate(b, target.value), expressions.evaluate(b, target.slice)
            )
        else:
            b.refuse(f"`{ast.unparse(node)}`; delete one variable or item at a time")


@_lowers(ast.Return)
def _return(b: Builder, node: ast.Return) -> None:
    b.jump(b.context.frame.exit, expressions.evaluate(b, node.value) if node.value else NOTHING)


@_lowers(ast.If)
def _if(b: Builder, node: ast.If) -> None:
    if not (accumulation.lower(b, node) or flooding.guarded(b, node)):
        conditions.choose(b, node.test, lambda: _branch(b, node.body), lambda: _branch(b, node.orelse, True))


def _branch(b: Builder, body: list[ast.stmt], is_else: bool = False) -> None:
    if not b.context.frame.is_ours:
        messages.stop_at_complaint(b, body, is_else)
    execute(b, body)


def _loop_body(b: Builder, body: list[ast.stmt], leave: Label) -> None:
    def write(again: Label) -> None:
        with b.within(b.context._replace(loop=(leave, again))):
            execute(b, flooding.without_skips(b, body))

    b.block(write)


@_lowers(ast.For)
def _for(b: Builder, node: ast.For) -> None:
    items = expressions.evaluate_to_read(b, node.iter)

    def write(leave: Label) -> None:
        def each(item: Value) -> None:
            assign(b, node.target, item)
            _loop_body(b, node.body, leave)

        iteration.iterate(b, items, each)
        execute(b, node.orelse)

    b.block(write)


@_lowers(ast.While)
def _while(b: Builder, node: ast.While) -> None:
    def repeat(leave: Label, done: Label) -> None:
        def once() -> None:
            if not b.context.frame.is_ours:
                limit_repeats(b, repeats)
            conditions.choose(b, node.test, None, lambda: b.jump(done))
            _loop_body(b, node.body, leave)

        repeats = b.let("0")
        b.loop(once)

    def write(leave: Label) -> None:
        if not flooding.work_list(b, node, lambda body: _loop_body(b, body, leave)):
            b.block(lambda done: repeat(leave, done))
        execute(b, node.orelse)

    b.block(write)


def limit_repeats(b: Builder, counter: str) -> None:
    b.assign(counter, f"{counter} + 1")
    fault = b.fault("this loop ran a billion times in one call, and seems never to end", replay=False)
    b.do(f"require(w, {counter} < {MAX_REPEATS}, {fault})")


@_lowers(ast.Break, ast.Continue)
def _break_or_continue(b: Builder, node: ast.stmt) -> None:
    b.jump(b.context.loop[isinstance(node, ast.Continue)])


@_lowers(ast.Assert)
def _assert(b: Builder, node: ast.Assert) -> None:
    def fail() -> None:
        _evaluate_if_caught(b, [node.msg])
        b.throw(AssertionError)

    if __debug__:
        conditions.choose(b, node.test, None, fail)


def _evaluate_if_caught(b: Builder, parts: Sequence[ast.expr | None]) -> None:
    """Nothing reads an exception's arguments, but inside a `try` their effects and their own errors count."""
    if b.context.handlers:
        for part in filter(None, parts):
            expressions.evaluate(b, part)


@_lowers(ast.Raise)
def _raise(b: Builder, node: ast.Raise) -> None:
    """The exception itself is made by Python, which runs the same call again."""
    error = node.exc and expressions.evaluate(
        b, node.exc.func if isinstance(node.exc, ast.Call) else node.exc
    )
    if isinstance(node.exc, ast.Call):
        _evaluate_if_caught(b, [*node.exc.args, *(keyword.value for keyword in node.exc.keywords)])
    _evaluate_if_caught(b, [node.cause])
    if isinstance(error, Known) and isinstance(error.value, type) and issubclass(error.value, BaseException):
        if b.handler(error.value) and not _is_surely_made(node, error.value):
            b.refuse(
                f"catching a {error.value.__name__}, since making it may fail; raise a class that has no "
                "`__init__` of its own, without keywords or `from`"
            )
        b.throw(error.value)
    if b.context.handlers:
        b.refuse("this `raise` inside a `try`; name the class of the exception")
    b.throw(Exception)


def _is_surely_made(node: ast.Raise, cls: type) -> bool:
    """Whether the exception takes any arguments, and runs no code of the user's."""
    has_cause = node.cause is not None and getattr(node.cause, "value", node.cause) is not None
    if has_cause or getattr(node.exc, "keywords", None):
        return False
    if issubclass(cls, UnicodeError | SyntaxError | OSError | BaseExceptionGroup):
        return False  # These read their arguments.
    return not any(isinstance(getattr(cls, name), FunctionType) for name in ("__init__", "__new__"))


@_lowers(ast.Try)
def _try(b: Builder, node: ast.Try) -> None:
    """An exception that nothing catches skips the `finally` here, since Python then runs the whole call again."""
    if not node.finalbody:
        return _try_except(b, node)
    frame = b.context.frame
    consume = frame.consume
    reason = (
        "cannot compile leaving a generator that waits inside a `try` with a `finally`; read it to its end"
    )

    def body() -> None:
        # Python would run the `finally` whenever it came to collect the generator.
        frame.consume = lambda item: b.forbid_exits(lambda: consume(item), reason)
        try:
            _try_except(b, node)
        finally:
            frame.consume = consume

    b.on_every_exit(body, lambda: execute(b, node.finalbody))


def _try_except(b: Builder, node: ast.Try) -> None:
    for handler in node.handlers:
        if handler.name and _is_needed(b, handler.name):
            b.refuse(f"a use of `{handler.name}`, which names a caught exception; leave out the `as`")

    def guarded(done: Label, handlers: list[ast.ExceptHandler], labels: tuple[Any, ...]) -> None:
        if not handlers:
            with b.within(b.context._replace(handlers=(*labels, *b.context.handlers))):
                execute(b, node.body)
            execute(b, node.orelse)
            b.jump(done)
        caught = expressions.evaluate(b, handlers[0].type) if handlers[0].type else Known(BaseException)
        if not isinstance(caught, Known):
            b.refuse("this `except`; name the classes of the exceptions")
        classes = caught.value
        b.block(lambda label: guarded(done, handlers[1:], (*labels, (classes, label))))
        execute(b, handlers[0].body)
        b.jump(done)

    b.block(lambda done: guarded(done, node.handlers, ()))


def _is_needed(b: Builder, name: str) -> bool:
    """Whether compiled code would use the name. A `raise` that nothing can catch is left to Python."""
    nodes = list(ast.walk(b.context.frame.definition.node))
    raises = [] if b.context.handlers else [node for node in nodes if isinstance(node, ast.Raise)]
    left_to_python = {part for node in raises for part in ast.walk(node)}
    return any(
        isinstance(node, ast.Name) and node.id == name and node not in left_to_python for node in nodes
    )


@_lowers(ast.FunctionDef)
def _function(b: Builder, node: ast.FunctionDef) -> None:
    function: Value = expressions.make_closure(b, node)
    flags = b.context.frame.function.__code__.co_flags
    are_deferred = sys.version_info >= (3, 14) or flags & __future__.annotations.compiler_flag
    if not (are_deferred or b.context.frame.is_ours):
        parameters = (each for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg))
        for annotation in filter(None, [*(each.annotation for each in parameters), node.returns]):
            _evaluate_annotation(b, annotation)
    for decorator in reversed(node.decorator_list):
        function = calls.call(b, expressions.evaluate(b, decorator), function)
    frames.bind(b, node.name, function)


def _evaluate_annotation(b: Builder, node: ast.expr) -> None:
    """Nothing reads its value, but it may raise. Python itself works out one that only names classes."""
    parts = list(ast.walk(node))
    if not any(isinstance(part, ast.Call | ast.NamedExpr | ast.Lambda | ast.comprehension) for part in parts):
        named = {part.id: frames.look_up(b, part.id) for part in parts if isinstance(part, ast.Name)}
        known = {name: value for name, value in named.items() if isinstance(value, Known)}
        if len(known) == len(named):
            code, values = compile(ast.Expression(node), "", "eval"), {n: v.value for n, v in known.items()}
            try:
                b.captured.derive((node, *known.values()), lambda: eval(code, values), fixed=True)
            except Exception as error:
                b.throw(type(error))
            return
    expressions.evaluate(b, node)


@_lowers(ast.Import, ast.ImportFrom)
def _import(b: Builder, node: ast.Import | ast.ImportFrom) -> None:
    space = b.context.frame.function.__globals__

    def imported(alias: ast.alias) -> Any:
        if isinstance(node, ast.Import):
            return importlib.import_module(alias.name) if alias.asname else __import__(alias.name)
        return getattr(__import__(node.module or "", space, None, [alias.name], node.level), alias.name)

    for alias in node.names:
        module = alias.name if isinstance(node, ast.Import) else node.module or ""
        is_loaded = module in sys.modules or module.partition(".")[0] in sys.stdlib_module_names
        if is_unasked() and not is_loaded:  # Importing it would run it, which Python has not done yet.
            b.refuse(f"an import of `{module}`, which has not been loaded; import it at the top of the file")
        known = b.captured.derive(alias, lambda alias=alias: imported(alias))  # type: ignore[misc]
        frames.bind(b, alias.asname or alias.name.partition(".")[0], known)


@_lowers(ast.Match)
def _match(b: Builder, node: ast.Match) -> None:
    patterns.match(b, convert.settle(b, expressions.evaluate(b, node.subject)), node.cases)
