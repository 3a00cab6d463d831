"""Weaving expressions. An inlined call adds its statements ahead of the expression that holds it."""

import ast
import builtins
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import count
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from rumbo.engine.code import If, Statement
from rumbo.engine.parts import Operation, Part
from rumbo.engine.weave.shape import is_constant
from rumbo.engine.weave.terms import Known, Pack, Scope, Term, literal

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitOr: "|", ast.BitXor: "^", ast.BitAnd: "&", ast.Eq: "==",
    ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Is: "is",
    ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in", ast.USub: "-", ast.UAdd: "+", ast.Invert: "~",
    ast.Not: "not ",
}  # fmt: skip
_PURE = (abs, min, max, int, float, bool, len)  # known arguments give a known result


class Expressions:
    scope: Scope

    def __init__(self, parts: list[Part], compiled: bool):
        self.compiled = compiled
        self.numbers = {id(part): number for number, part in enumerate(parts)}
        self.serial = count()
        self.out: list[Statement] = []
        self.fields: dict[str, tuple[int, str]] = {}  # local name: the part's number, the attribute
        self.objects: dict[str, Any] = {}  # what the interpreted routine needs among its globals

    def inline(self, method: Any, arguments: list[Term], keywords: dict[str, Term]) -> Term:
        raise NotImplementedError

    # Terms

    def source(self, term: Term) -> str:
        if isinstance(term, str):
            return term
        if isinstance(term, Pack):
            return "(" + "".join(f"{self.source(item)}, " for item in term.items) + ")"
        value = term.value
        if not self.compiled and type(value) is float and math.isinf(value):
            return "1e999" if value > 0 else "(-1e999)"  # To Python `inf` is no constant, but a name.
        if (text := literal(value)) is not None:
            return text
        name = getattr(value, "__name__", "")
        if value in (*_PURE, range) or (getattr(builtins, name, None) is value and not self.compiled):
            return name
        if self.compiled:
            if getattr(math, name, None) is value:
                return f"math.{name}"
            raise NotImplementedError(f"{value!r} cannot be used in compiled code")
        if isinstance(value, Part):
            return f"parts[{self.numbers[id(value)]}]"
        if isinstance(value, MethodType) and isinstance(value.__self__, Part):
            return f"{self.source(Known(value.__self__))}.{name}"
        self.objects[f"{name}_{id(value)}"] = value
        return f"{name}_{id(value)}"

    def settled(self, term: Term) -> Term:
        """The term, evaluated now into a local that no inlined call can change."""
        if isinstance(term, Pack):
            return Pack([self.settled(item) for item in term.items])
        if isinstance(term, Known) or (term.isidentifier() and term not in self.fields):
            return term
        return self.copied(term)

    def copied(self, term: Term) -> str:
        """The term, evaluated now into a new local."""
        name = f"t_{next(self.serial)}"
        self.out.append(f"{name} = {self.source(term)}")
        return name

    @contextmanager
    def aside(self) -> Iterator[list[Statement]]:
        """Collect the statements added meanwhile, instead of adding them here."""
        outer, self.out = self.out, []
        try:
            yield self.out
        finally:
            self.out = outer

    def terms(self, nodes: Sequence[ast.expr]) -> list[Term]:
        """Left to right: what stands before an inlined call is evaluated before it."""
        terms: list[Term] = []
        for node in nodes:
            before = len(self.out)
            term = self.term(node)
            if terms and (ahead := self.out[before:]):
                del self.out[before:]
                terms = [self.settled(earlier) for earlier in terms]
                self.out += ahead
            terms.append(term)
        return terms

    def term(self, node: ast.expr) -> Term:
        weave: Callable[[Any], Term] | None = getattr(self, f"_{type(node).__name__}", None)
        try:
            if weave is None:
                raise NotImplementedError(f"{type(node).__name__} cannot be woven; move it to a function")
            return weave(node)
        except NotImplementedError as refusal:
            raise self.scope.error(str(refusal), node) from None

    def combined(self, template: str, *terms: Term) -> Term:
        if all(isinstance(term, Known) for term in terms):
            known = {f"v{at}": term.value for at, term in enumerate(terms)}  # type: ignore[union-attr]
            with suppress(ArithmeticError, LookupError, TypeError, ValueError):  # It may never be reached.
                return Known(eval(_compiled(template.format(*known)), known))
        return template.format(*map(self.source, terms))

    def member(self, part: Part, name: str) -> Term:
        if name in vars(part):
            if is_constant(vars(part)[name]) and (self.compiled or name not in part.users_fields):
                return Known(vars(part)[name])
            number = self.numbers[id(part)]
            self.fields[f"{name}_of_{number}"] = number, name
            return f"{name}_of_{number}"
        if self.compiled and hasattr(part, f"native_{name.strip('_')}"):
            name = f"native_{name.strip('_')}"
        found = getattr(type(part), name, None)
        if isinstance(found, property):
            assert found.fget
            return self.inline(MethodType(found.fget, part), [], {})
        return Known(getattr(part, name))

    def special(self, part: Part, name: str, *arguments: Term) -> Term:
        return self.called(self.member(part, name), list(arguments), {})

    def called(self, callee: Term, arguments: list[Term], keywords: dict[str, Term]) -> Term:
        if isinstance(callee, Known):
            function = callee.value
            if is_woven(function):
                return self.inline(function, arguments, keywords)
            operation = getattr(function, "operation", function)
            if self.compiled and isinstance(operation, Operation):
                if any(operation.template.count(f"{{{at}}}") > 1 for at in range(len(arguments))):
                    arguments = list(map(self.settled, arguments))
                return operation.template.format(*map(self.source, arguments))
            if function is len and (part := part_of(arguments[0])) is not None:
                return self.special(part, "__len__")
            if function is bool and arguments and part_of(arguments[0]) is not None:
                return self.truth(arguments[0])
            if function in _PURE and not keywords:
                return self.combined("{}(" + ", ".join(["{}"] * len(arguments)) + ")", callee, *arguments)
        named = (f"{name}={self.source(term)}" for name, term in keywords.items())
        return f"{self.source(callee)}({', '.join([*map(self.source, arguments), *named])})"

    # One method for each kind of node

    def _Constant(self, node: ast.Constant) -> Term:
        return Known(node.value)

    def _Name(self, node: ast.Name) -> Term:
        function = self.scope.function
        if node.id in self.scope.names:
            return self.scope.names[node.id]
        if node.id in function.__code__.co_varnames:
            return self.scope.local(node.id)
        if node.id in function.__code__.co_freevars:
            raise NotImplementedError(f"{node.id} belongs to an enclosing function; keep it in a field")
        return Known(
            function.__globals__[node.id] if node.id in function.__globals__ else vars(builtins)[node.id]
        )

    def _Attribute(self, node: ast.Attribute) -> Term:
        owner = self.term(node.value)
        if (part := part_of(owner)) is not None:
            return self.member(part, node.attr)
        if isinstance(owner, Known) and isinstance(owner.value, ModuleType | type):
            return Known(getattr(owner.value, node.attr))
        return f"{self.source(owner)}.{node.attr}"

    def _Tuple(self, node: ast.Tuple) -> Term:
        return Pack(self.terms(node.elts))

    def _List(self, node: ast.List) -> Term:
        return "[" + ", ".join(map(self.source, self.terms(node.elts))) + "]"

    def _Slice(self, node: ast.Slice) -> Term:
        ends = (node.lower, node.upper, node.step)
        given = iter(self.terms([end for end in ends if end]))
        return ":".join(self.source(next(given)) if end else "" for end in ends)

    def _Subscript(self, node: ast.Subscript) -> Term:
        return self.item(*self.terms([node.value, node.slice]))

    def item(self, owner: Term, at: Term) -> Term:
        if (part := part_of(owner)) is not None:
            return self.special(part, "__getitem__", self.position(part, at))
        if isinstance(owner, Pack) and isinstance(at, Known):
            items = [self.settled(item) for item in owner.items]  # The others may have effects.
            return items[at.value]
        return self.combined("{}[{}]", owner, at)

    def position(self, part: Part, at: Term) -> Term:
        """Only a constant index may count from the end."""
        if isinstance(at, Known) and at.value < 0:
            return self.combined("({} + {})", self.special(part, "__len__"), at)
        return at

    def _UnaryOp(self, node: ast.UnaryOp) -> Term:
        operand = self.test(node.operand) if isinstance(node.op, ast.Not) else self.term(node.operand)
        return self.combined(f"({SYMBOLS[type(node.op)]}{{}})", operand)

    def _BinOp(self, node: ast.BinOp) -> Term:
        return self.combined(f"({{}} {SYMBOLS[type(node.op)]} {{}})", *self.terms([node.left, node.right]))

    def _Compare(self, node: ast.Compare) -> Term:
        terms = self.terms([node.left, node.comparators[0]])
        preludes = []  # the statements that each later operand needs ahead of it
        for operand in node.comparators[1:]:
            with self.aside() as ahead:
                terms.append(self.term(operand))
            preludes.append(ahead)
        if not any(preludes) and not any(map(_looks_in_part, node.ops, terms[1:])):
            return self.combined(
                "({}" + "".join(f" {SYMBOLS[type(op)]} {{}}" for op in node.ops) + ")", *terms
            )

        def link(left: Term, at: int) -> Term:
            """A later operand is only evaluated if the comparisons before it hold."""
            if at:
                self.out += preludes[at - 1]
            if at == len(preludes):
                return self.compared(node.ops[at], left, terms[at + 1])
            left, right = self.settled(left), self.settled(terms[at + 1])
            return self.short_circuit(
                "and", self.compared(node.ops[at], left, right), lambda: link(right, at + 1)
            )

        return link(terms[0], 0)

    def compared(self, operator: ast.cmpop, left: Term, right: Term) -> Term:
        if (part := part_of(right)) is None or not _looks_in_part(operator, right):
            return self.combined(f"({{}} {SYMBOLS[type(operator)]} {{}})", left, right)
        found = self.special(part, "__contains__", left)
        return found if isinstance(operator, ast.In) else self.combined("(not {})", found)

    def test(self, node: ast.expr) -> Term:
        """An expression of which only the truth is wanted."""
        if isinstance(node, ast.BoolOp):
            return self.and_or(node, self.test)
        return self.truth(self.term(node))

    def truth(self, term: Term) -> Term:
        if (part := part_of(term)) is None:
            return term
        if hasattr(part, "__bool__"):
            return self.special(part, "__bool__")
        if hasattr(part, "__len__"):
            return self.combined("({} > 0)", self.special(part, "__len__"))
        return Known(True)

    def _BoolOp(self, node: ast.BoolOp) -> Term:
        def operand(value: ast.expr) -> Term:
            term = self.term(value)
            if (part := part_of(term)) is not None and (
                hasattr(part, "__len__") or hasattr(part, "__bool__")
            ):
                raise NotImplementedError("a container cannot be the value of `and` or `or`; test its length")
            return term

        return self.and_or(node, operand)

    def and_or(self, node: ast.BoolOp, operand: Callable[[ast.expr], Term]) -> Term:
        word = "and" if isinstance(node.op, ast.And) else "or"
        left = operand(node.values[0])
        for value in node.values[1:]:
            left = self.short_circuit(word, left, partial(operand, value))
        return left

    def short_circuit(self, word: str, left: Term, weave_right: Callable[[], Term]) -> Term:
        """`left and right`, or `left or right`. The statements that the right needs run only if it is reached."""
        if isinstance(left, Known):
            return left if bool(left.value) == (word == "or") else weave_right()
        with self.aside() as ahead:
            right = self.source(weave_right())
        if not ahead:
            return f"({self.source(left)} {word} {right})"
        name = self.copied(left)
        self.out.append(If(name if word == "and" else f"(not {name})", [*ahead, f"{name} = {right}"], []))
        return name

    def _IfExp(self, node: ast.IfExp) -> Term:
        test = self.test(node.test)
        if isinstance(test, Known):
            return self.term(node.body if test.value else node.orelse)
        with self.aside() as before_yes:
            yes = self.source(self.term(node.body))
        with self.aside() as before_no:
            no = self.source(self.term(node.orelse))
        if not before_yes and not before_no:
            return f"({yes} if {self.source(test)} else {no})"
        name = f"t_{next(self.serial)}"
        self.out.append(
            If(self.source(test), [*before_yes, f"{name} = {yes}"], [*before_no, f"{name} = {no}"])
        )
        return name

    def _Call(self, node: ast.Call) -> Term:
        return self.called(*self.call_terms(node))

    def call_terms(self, node: ast.Call) -> tuple[Term, list[Term], dict[str, Term]]:
        if isinstance(node.func, ast.Attribute) and _is_super(node.func.value):
            callee: Term = Known(getattr(self.parent(), node.func.attr))
        else:
            callee = self.term(node.func)
        if any(keyword.arg is None for keyword in node.keywords):
            raise NotImplementedError("`**` cannot be woven; name the arguments")
        with self.aside() as ahead:
            terms = self.terms([*node.args, *(keyword.value for keyword in node.keywords)])
        if ahead:
            callee = self.settled(callee)
            self.out += ahead
        names = [str(keyword.arg) for keyword in node.keywords]
        return callee, terms[: len(node.args)], dict(zip(names, terms[len(node.args) :], strict=True))

    def parent(self) -> Any:
        (cell,) = self.scope.function.__closure__ or ()
        return super(cell.cell_contents, part_of(self.scope.names["self"]))


def _is_super(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "super"


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression, "<constants>", "eval")


def part_of(term: Term) -> Part | None:
    return term.value if isinstance(term, Known) and isinstance(term.value, Part) else None


def _looks_in_part(operator: ast.cmpop, right: Term) -> bool:
    return isinstance(operator, ast.In | ast.NotIn) and part_of(right) is not None


def is_woven(function: Any) -> bool:
    if isinstance(function, MethodType):
        return isinstance(function.__self__, Part) and not hasattr(function, "outside")
    return isinstance(function, FunctionType) and hasattr(function, "inline")
