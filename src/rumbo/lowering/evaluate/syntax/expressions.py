"""One function for each kind of expression. `evaluate` picks it by the class of the node."""

import ast
import dataclasses
from collections.abc import Callable
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import (
    attributes,
    comparison,
    containers,
    hashing,
    iteration,
    laziness,
    objects,
    operators,
    order,
    subscripts,
    text,
)
from rumbo.lowering.evaluate.syntax import calls, conditions, frames, stars, statements
from rumbo.lowering.evaluate.syntax.source import define, is_borrowed
from rumbo.lowering.model.kinds import Unrepresentable, real_of
from rumbo.lowering.model.values import NOTHING, Bundle, Known, Runtime, Stream, Value, Word, boolean
from rumbo.lowering.prelude import numerals
from rumbo.lowering.writes import places

_MOST_COMMON = ("builtins", "collections", "numpy", "enum")  # modules whose classes are all compiled
_HANDLERS: dict[type, Callable[[Builder, Any], Value]] = {}


def _lowers(*classes: type) -> Callable[[Any], Any]:
    def register(handler: Any) -> Any:
        _HANDLERS.update(dict.fromkeys(classes, handler))
        return handler

    return register


def evaluate(b: Builder, node: ast.expr) -> Value:
    if isinstance(node, ast.Constant):
        return b.captured.literal(node.value)
    if isinstance(node, ast.Name):
        return places.live(b, frames.look_up(b, node.id))
    return places.live(b, lower_node(b, node, _HANDLERS.get(type(node))))


def lower_node(b: Builder, node: Any, handler: Callable[[Builder, Any], Any] | None) -> Any:
    context, site = b.context, b.site
    b.site = site.next(node)
    if node.lineno != context.line and context.frame.shows_lines:
        b.context = context._replace(line=node.lineno)
    try:
        if handler is None:
            b.refuse(f"`{ast.unparse(node).splitlines()[0]}`; move it out of the functions of the problem")
        return handler(b, node)
    except Unrepresentable as error:
        b.refuse(str(error))
    finally:
        b.context, b.site = context, site


def evaluate_to_read(b: Builder, node: ast.expr) -> Value:
    """For a value that is only looked through: a list written out in place need not be made."""
    if isinstance(node, ast.List):
        return lower_node(b, node, _tuple)
    return constant_table(b, node) or _operand(b, node)


def _operand(b: Builder, node: ast.expr) -> Value:
    """A captured object of a library, such as a Fraction or a NetworkX graph, has its operators run by Python."""
    value = evaluate(b, node)
    cls = convert.class_of(value)
    if isinstance(value, Known) and cls.__module__ not in _MOST_COMMON and calls.is_foreign_class(cls):
        return calls.python().as_handle(b, value)
    return value


def constant_table(b: Builder, node: ast.expr) -> Known | None:
    """A list, set or dict of constants, made just once. The caller must see that it is only read."""
    if not isinstance(node, ast.List | ast.Set | ast.Dict):
        return None
    try:
        known = b.captured.derive(node, lambda: ast.literal_eval(node), fixed=True)
        hash(
            tuple(known.value.values() if isinstance(node, ast.Dict) else known.value)
        )  # nor can its items change
    except (ValueError, TypeError):
        return None
    if isinstance(node, ast.Set):  # CPython builds it in another way than `literal_eval` does.
        containers.span(b, known).cell.mark(order.WRITTEN, True)
    return known


def spread(b: Builder, nodes: list[ast.expr]) -> list[Value] | Value:
    """The values one by one; or, if a star makes their number vary, a tuple of them."""
    values: list[Value] = []
    gathered = None
    for node in nodes:
        if isinstance(node, ast.Starred):
            value = evaluate_to_read(b, node.value)
            listed = containers.fixed_items(b, value)
            if listed is None and len(nodes) == 1:
                return containers.convert_to(b, value, tuple)
            if listed is None and gathered is None:
                gathered = containers.display(b, list, values)
        else:
            listed = [evaluate(b, node)]
        if gathered is None:
            values += listed or ()
        else:
            containers.extend(b, gathered, value if listed is None else Bundle(listed))
    return values if gathered is None else containers.recast(b, gathered, tuple)


@_lowers(ast.Tuple)
def _tuple(b: Builder, node: ast.Tuple) -> Value:
    values = spread(b, node.elts)
    return containers.bundle(b, values) if isinstance(values, list) else values


@_lowers(ast.List, ast.Set)
def _list_or_set(b: Builder, node: ast.List | ast.Set) -> Value:
    cls, values = list if isinstance(node, ast.List) else set, spread(b, node.elts)
    return (
        containers.display(b, cls, values)
        if isinstance(values, list)
        else containers.convert_to(b, values, cls)
    )


@_lowers(ast.Dict)
def _dict(b: Builder, node: ast.Dict) -> Value:
    made = containers.new(b, dict)
    for key, value in zip(node.keys, node.values, strict=True):
        pair = [evaluate(b, part) for part in (key, value) if part]
        if not key and issubclass(convert.class_of(pair[0]), list | tuple | str | set):
            b.throw(TypeError)  # Unlike `update`, `**` takes no pairs.
        attributes.call_method(b, made, "__setitem__" if key else "update", *pair)
    return made


@_lowers(ast.BinOp)
def _binary(b: Builder, node: ast.BinOp) -> Value:
    return operators.binary(
        b, operators.NAMES[type(node.op)], _operand(b, node.left), _operand(b, node.right)
    )


@_lowers(ast.UnaryOp)
def _unary(b: Builder, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return boolean(conditions.test(b, node))
    return operators.unary(b, operators.NAMES[type(node.op)], evaluate(b, node.operand))


@_lowers(ast.BoolOp)
def _and_or(b: Builder, node: ast.BoolOp, at: int = 0) -> Value:
    value = evaluate(b, node.values[at])
    if at == len(node.values) - 1:
        return value
    truth, goes_on = comparison.truth(b, value), isinstance(node.op, ast.And)

    def stop() -> Value:
        return value if goes_on else conditions.not_none(b, value)

    def go_on() -> Value:
        conditions.narrow(b, node.values[at], goes_on)
        return _and_or(b, node, at + 1)

    return b.branch(truth, go_on, stop) if goes_on else b.branch(truth, stop, go_on)


@_lowers(ast.Compare)
def _compare(b: Builder, node: ast.Compare) -> Value:
    def link(left: Value, at: int) -> Value:
        operator, operand = type(node.ops[at]), node.comparators[at]
        if operator in (ast.In, ast.NotIn) and at == len(node.ops) - 1 and _serves_as_tuple(b, operand, left):
            right = lower_node(b, operand, _tuple)
        else:
            right = _operand(b, operand)
        first = _compared(b, operator, left, right)
        if at == len(node.ops) - 1:
            return first
        classes: set[type] = set()

        def truth(value: Value) -> Word:
            classes.update(convert.classes_of(value))
            if any(cls.__name__ != "bool" for cls in classes):
                b.refuse("a chain of comparisons that do not give True or False; join them with `and`")
            return comparison.truth(b, value)

        word = comparison.both(b, truth(first), lambda: truth(link(right, at + 1)))
        return boolean(word) if classes == {bool} else Runtime(real_of(*classes), [word])

    return link(evaluate(b, node.left), 0)


def _serves_as_tuple(b: Builder, operand: ast.expr, item: Value) -> bool:
    """Whether a list or set that is only searched need not be made. A set would refuse what cannot be hashed."""
    if isinstance(operand, ast.Set):
        if any(isinstance(each, ast.List | ast.Dict | ast.Set) for each in operand.elts):
            return False
        if isinstance(item, Known):
            return type(item.held).__hash__ is not None
        return not (convert.is_storable(item) and hashing.may_be_unhashable(b, item))
    return isinstance(operand, ast.List)


def _compared(b: Builder, operator: type, left: Value, right: Value) -> Value:
    """The prelude compares as Python's containers do: it wants a plain bool, and never calls `__ne__`."""
    function = b.context.frame.function
    if b.context.frame.is_ours and not is_borrowed(function):
        return boolean(comparison.compare(b, operator, left, right))
    return comparison.outcome(b, operator, left, right)


@_lowers(ast.IfExp)
def _conditional(b: Builder, node: ast.IfExp) -> Value:
    return conditions.choose(b, node.test, lambda: evaluate(b, node.body), lambda: evaluate(b, node.orelse))


@_lowers(ast.NamedExpr)
def _walrus(b: Builder, node: ast.NamedExpr) -> Value:
    frames.bind(b, node.target.id, value := convert.settle(b, evaluate(b, node.value)))
    return value


@_lowers(ast.Attribute)
def _attribute(b: Builder, node: ast.Attribute) -> Value:
    table = constant_table(b, node.value) if node.attr in ("get", "items", "index") else None
    return attributes.get_attribute(b, table or evaluate(b, node.value), attribute_name(b, node))


def attribute_name(b: Builder, node: ast.Attribute) -> str:
    """A private name has the name of its class put in front."""
    if not node.attr.startswith("__") or node.attr.endswith("__"):
        return node.attr
    path = b.context.frame.function.__code__.co_qualname.split(".")
    classes = [name for name, inner in zip(path, path[1:], strict=False) if "<locals>" not in (name, inner)]  # noqa: RUF007
    return f"_{classes[-1].lstrip('_')}{node.attr}" if classes else node.attr


@_lowers(ast.Subscript)
def _subscript(b: Builder, node: ast.Subscript) -> Value:
    value = evaluate(b, node.value) if isinstance(node.slice, ast.Slice) else evaluate_to_read(b, node.value)
    return subscripts.get_item(b, value, evaluate(b, node.slice))


@_lowers(ast.Slice)
def _slice(b: Builder, node: ast.Slice) -> Value:
    return subscripts.Slice(
        *(evaluate(b, part) if part else NOTHING for part in (node.lower, node.upper, node.step))
    )


@_lowers(ast.Call)
def _call(b: Builder, node: ast.Call) -> Value:
    if (number := _counted_in_binary(b, node)) is not None:
        return calls.call_ours(b, numerals.count_ones, evaluate(b, number))
    function = evaluate(b, node.func)
    star = next((at for at, each in enumerate(node.args) if isinstance(each, ast.Starred)), len(node.args))
    arguments = [evaluate(b, each) for each in node.args[:star]]
    rest = spread(b, node.args[star:])
    arguments += rest if isinstance(rest, list) else [stars.Starred(rest)]
    takes_dict = getattr(node.func, "attr", "") == "_replace" or any(
        getattr(function, "held", None) is each for each in (dict, dataclasses.replace)
    )
    keywords: dict[str, Value] = {}
    for keyword in node.keywords:
        more = _keywords_in(b, keyword, takes_dict)
        if "**" in more and "**" in keywords:
            b.refuse("a call with `**` before two dicts; merge them with `|`")
        if any(name in keywords or not isinstance(name, str) for name in more):
            b.throw(TypeError)
        keywords |= more
    for name in keywords if "**" in keywords else ():
        if name != "**":
            is_repeated = subscripts.holds(b, keywords["**"], b.captured.literal(name))
            b.require(comparison.negation(b, is_repeated), TypeError)
    return calls.call(b, function, *arguments, **keywords)


def _counted_in_binary(b: Builder, node: ast.Call) -> ast.expr | None:
    """The `n` of `bin(n).count("1")`, which is the usual way to count bits."""
    match node:
        case ast.Call(
            ast.Attribute(ast.Call(ast.Name("bin"), [number], []), "count"), [ast.Constant("1")], []
        ) if not isinstance(number, ast.Starred):
            function = frames.look_up(b, "bin")
            return number if isinstance(function, Known) and function.value is bin else None
    return None


def _keywords_in(b: Builder, keyword: ast.keyword, takes_dict: bool) -> dict[str, Value]:
    """A dict whose keys are only known when the code runs is passed whole, under the name "**"."""
    written = getattr(keyword.value, "keys", [None])
    if not keyword.arg and all(isinstance(key, ast.Constant) for key in written):
        pairs = zip(written, keyword.value.values, strict=True)  # type: ignore[attr-defined]
        return {key.value: evaluate(b, part) for key, part in pairs}
    value = evaluate(b, keyword.value)
    if keyword.arg:
        return {keyword.arg: value}
    if isinstance(value, Known) and type(value.value) is dict:
        return {name: subscripts.get_item(b, value, b.captured.literal(name)) for name in value.value}
    if isinstance(value, Bundle) and value.cls is objects.Keywords:
        return dict(zip(value.names, value.fields, strict=True))
    if not (takes_dict and issubclass(convert.class_of(value), dict)):
        b.refuse("a call with `**` before a dict; name the arguments")

    def require_text(key: Value) -> None:
        if not issubclass(convert.class_of(key), str):
            b.throw(TypeError)

    def check(key: Value) -> None:
        convert.cases(b, key, require_text)

    iteration.iterate(b, value, check)
    return {"**": value}


@_lowers(ast.Lambda)
def make_closure(b: Builder, node: ast.Lambda | ast.FunctionDef) -> Known:
    frame, given = b.context.frame, node.args
    known = b.captured.derive((b.site, frame), lambda: frames.Closure(define(node), frame), fixed=True)
    positional = given.posonlyargs + given.args
    named = [*zip(positional[len(positional) - len(given.defaults) :], given.defaults, strict=True)]
    named += zip(given.kwonlyargs, given.kw_defaults, strict=True)  # type: ignore[arg-type]
    known.value.defaults = {
        name.arg: laziness.keep_all(b, evaluate(b, default)) for name, default in named if default
    }
    b.variables.update(
        (known.value.default_variable(name), value)
        for name, value in known.value.defaults.items()
        if not isinstance(value, Known)
    )
    return known


@_lowers(ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
def _comprehension(b: Builder, node: Any) -> Value:
    first, context = evaluate_to_read(b, node.generators[0].iter), b.context
    names = {
        each.id
        for clause in node.generators
        for each in ast.walk(clause.target)
        if isinstance(each, ast.Name)
    }
    parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]

    def run(consume: Callable[[Value], None]) -> None:
        def nest(at: int) -> None:
            if at == len(node.generators):
                values = [evaluate(b, part) for part in parts]
                return consume(values[0] if len(values) == 1 else Bundle(values))
            clause = node.generators[at]

            def keep(tests: list[ast.expr]) -> None:
                conditions.choose(b, tests[0], lambda: keep(tests[1:]), None) if tests else nest(at + 1)

            def each(item: Value) -> None:
                statements.assign(b, clause.target, item)
                keep(clause.ifs)

            iteration.iterate(b, evaluate_to_read(b, clause.iter) if at else first, each)

        outer = context.frame
        frame = frames.open_frame(b, outer.function, outer.definition, names, outer)
        with b.within(context._replace(frame=frame, handlers=b.context.handlers)):
            nest(0)
        frames.close_frame(b, frame)

    cls = {ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}.get(type(node))
    if cls:
        return containers.convert_to(b, Stream(run), cls)
    return iteration.begun_on(b, [first], iteration.generator(b, run, context.frame.is_ours))


@_lowers(ast.Yield)
def _yield(b: Builder, node: ast.Yield) -> Value:
    b.context.frame.consume(evaluate(b, node.value) if node.value else NOTHING)
    return NOTHING


def yield_all(b: Builder, node: ast.YieldFrom) -> None:
    iteration.iterate(b, evaluate_to_read(b, node.value), b.context.frame.consume)


@_lowers(ast.YieldFrom)
def _value_of_yield_from(b: Builder, node: ast.YieldFrom) -> Value:
    b.refuse("the value of a `yield from`; have a plain function return it")


@_lowers(ast.JoinedStr)
def _formatted_text(b: Builder, node: ast.JoinedStr) -> Value:
    return text.joined(b, [evaluate(b, part) for part in node.values])


@_lowers(ast.FormattedValue)
def _formatted_value(b: Builder, node: ast.FormattedValue) -> Value:
    value = evaluate(b, node.value)
    style = evaluate(b, node.format_spec) if node.format_spec else b.captured.literal("")
    return text.formatted(b, value, style, chr(node.conversion) if node.conversion > 0 else "")
