"""Weaving statements: inlining calls, fusing generators with their loops, dropping dead branches."""

import ast
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from types import MethodType
from typing import Any

from rumbo.engine.code import Block, If, Leave, Loop, Raise, Statement, Try, always_leaves
from rumbo.engine.parts import Part
from rumbo.engine.weave.expressions import SYMBOLS, Expressions, is_woven, part_of
from rumbo.engine.weave.terms import Known, Pack, Scope, Term, assignments, definition, steady_names


@dataclass
class Woven:
    """A routine's body. It reads `argument_0`… and the fields' locals, and sets `result` and `raised`."""

    body: list[Statement]
    fields: dict[str, tuple[int, str]]  # local name: the part's number, the attribute
    assigned: list[str]  # the fields to write back
    failures: list[tuple[int, str]]  # `raised` counts from 1 in these methods, which make the exception
    objects: dict[str, Any]

    def raising(self) -> list[str]:
        """The lines of Python that raise what the routine asked for."""
        listed = enumerate(self.failures, 1)
        return [f"if raised == {at}: raise parts[{number}].{name}()" for at, (number, name) in listed]


def weave_method(method: Any, parts: list[Part], compiled: bool) -> Woven:
    weaver = _Weaver(parts, compiled)
    arguments: list[Term] = [f"argument_{at}" for at in range(method.__code__.co_argcount - 1)]

    def keep(term: Term) -> None:
        if term != Known(None):
            weaver.out.append(f"result = {weaver.source(term)}")

    weaver.expand(method, arguments, {}, keep)
    del weaver.scope  # it refers back to the weaver, and would keep the parts' memory until a collection
    body: list[Statement] = [Block(weaver.end, weaver.out)]
    return Woven(body, weaver.fields, list(weaver.assigned), weaver.failures, weaver.objects)


def _parameters(function: Any, arguments: list[Term], keywords: dict[str, Term]) -> dict[str, Term]:
    """The term of each parameter, in the order in which the call evaluates them."""
    shape = definition(function).args
    if shape.posonlyargs or shape.vararg or shape.kwonlyargs or shape.kwarg:
        raise NotImplementedError(f"{function.__qualname__} must have plain parameters, with no `/` or `*`")
    names = [parameter.arg for parameter in shape.args]
    given = dict(zip(names, arguments, strict=False)) | keywords
    fits = len(given) == len(arguments) + len(keywords)
    for name, default in zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False):
        given.setdefault(name, Known(default))
    if not fits or given.keys() != set(names):
        raise NotImplementedError(f"these are not the arguments that {function.__qualname__} takes")
    return given


class _Weaver(Expressions):
    def __init__(self, parts: list[Part], compiled: bool):
        super().__init__(parts, compiled)
        self.end = next(self.serial)
        self.assigned: dict[str, None] = {}
        self.failures: list[tuple[int, str]] = []
        self.tries = 0  # how many `try` statements are open, in all the calls that are being inlined

    # Calls

    def expand(
        self,
        callee: Any,
        arguments: list[Term],
        keywords: dict[str, Term],
        on_return: Callable[[Term], None],
        on_yield: Callable[[Term], None] | None = None,
    ) -> None:
        """Add the callee's body here."""
        function = callee
        if isinstance(callee, MethodType):
            function, arguments = callee.__func__, [Known(callee.__self__), *arguments]
        if bool(function.__code__.co_flags & inspect.CO_GENERATOR) != (on_yield is not None):
            raise NotImplementedError(
                f"{function.__qualname__} must be a generator if and only if looped over"
            )
        tree = definition(function)
        scope = Scope(function, next(self.serial), next(self.serial), on_return, on_yield)
        for name, term in _parameters(function, arguments, keywords).items():
            if name in assignments(tree):
                self.out.append(f"{scope.local(name)} = {self.source(term)}")
            else:
                scope.names[name] = self.settled(term)
        caller, self.scope = getattr(self, "scope", scope), scope
        body = self.body(tree.body)
        self.scope = caller
        if not self.compiled and not always_leaves(body):
            with self.aside() as ending:
                on_return(Known(None))
            body += ending
        if body and body[-1] == Leave(scope.end):
            body.pop()
            scope.returns -= 1
        self.out += [Block(scope.end, body)] if scope.returns else body

    def inline(self, method: Any, arguments: list[Term], keywords: dict[str, Term]) -> Term:
        returns: list[tuple[Term, Block]] = []

        def hold(term: Term) -> None:
            returns.append((term, Block(next(self.serial), [])))
            self.out.append(returns[-1][1])

        self.expand(method, arguments, keywords, hold)
        if len(returns) == 1 and self.out[-1] is returns[0][1]:
            self.out.pop()  # the only return comes last, so its value needs no variable
            return returns[0][0]
        if all(term == Known(None) for term, _ in returns):
            return Known(None)
        widths = {len(term.items) if isinstance(term, Pack) else 0 for term, _ in returns}
        if not self.compiled and len(widths) == 1 and 0 not in widths:  # Python would build each tuple.
            names = [f"t_{next(self.serial)}" for _ in range(widths.pop())]
            for term, place in returns:
                assert isinstance(term, Pack)
                place.body.extend(
                    f"{name} = {self.source(item)}" for name, item in zip(names, term.items, strict=True)
                )
            return Pack([*names])
        name = f"t_{next(self.serial)}"
        for term, place in returns:
            place.body.append(f"{name} = {self.source(term)}")
        return name

    def within(self, scope: Scope, action: Callable[[Term], None]) -> Callable[[Term], None]:
        """The action, to be done in the caller's scope from the middle of a callee."""

        def act(term: Term) -> None:
            inner, self.scope = self.scope, scope
            action(term)
            self.scope = inner

        return act

    # Assignment

    def kept_through(self, node: ast.stmt, term: Term) -> Term:
        """The term, evaluated now into locals that the statement does not assign."""
        if isinstance(term, Pack):
            return Pack([self.kept_through(node, item) for item in term.items])
        if isinstance(term, str) and term in map(self.scope.local, assignments(node)):
            return self.copied(term)
        return self.settled(term)

    def assign(self, target: ast.expr, term: Term) -> None:
        if isinstance(target, ast.Name) and part_of(term) is not None:
            # Its fields are locals of the routine, which a call through a variable would not see.
            raise NotImplementedError(
                f"{target.id} holds a part; assign it in one place, and read it only there"
            )
        if isinstance(target, ast.Tuple):
            self.unpack(target, term)
        elif isinstance(target, ast.Subscript):
            with self.aside() as ahead:
                owner, at = self.terms([target.value, target.slice])
            term = self.settled(term) if ahead else term
            self.out += ahead
            self.set_item(owner, at, term)
        elif (name := self.variable(target)) != term:
            self.out.append(f"{name} = {self.source(term)}")

    def set_item(self, owner: Term, at: Term, term: Term) -> None:
        if (part := part_of(owner)) is not None:
            self.discard(self.special(part, "__setitem__", self.position(part, at), term))
        else:
            self.out.append(f"{self.source(owner)}[{self.source(at)}] = {self.source(term)}")

    def variable(self, target: ast.expr) -> str:
        if isinstance(target, ast.Name):
            self.scope.names.pop(target.id, None)
            name = self.term(target)
        elif not isinstance(target, ast.Attribute):
            raise NotImplementedError(f"{ast.unparse(target)} cannot be assigned to in woven code")
        elif (part := part_of(owner := self.term(target.value))) is None:
            name = f"{self.source(owner)}.{target.attr}"
        elif target.attr in vars(part):
            name = self.member(part, target.attr)
        else:
            raise NotImplementedError(f"{ast.unparse(target)} is no field; give it a value in `__init__`")
        if not isinstance(name, str):
            raise NotImplementedError(
                f"{ast.unparse(target)} is a constant; keep a flag that changes as 0 or 1"
            )
        if name in self.fields:
            self.assigned[name] = None
        return name

    def unpack(self, target: ast.Tuple, term: Term) -> None:
        if isinstance(term, Known):
            term = Pack([Known(item) for item in term.value])
        plain = all(isinstance(item, ast.Name | ast.Attribute) for item in target.elts)
        names = [self.variable(item) if plain else f"t_{next(self.serial)}" for item in target.elts]
        if isinstance(term, Pack) and set(names).isdisjoint(re.findall(r"\w+", self.source(term))):
            for name, item in zip(names, term.items, strict=True):
                if not (name.startswith("__") and isinstance(item, Known)):
                    self.out.append(f"{name} = {self.source(item)}")
        else:
            self.out.append(f"{''.join(f'{name}, ' for name in names)}= {self.source(term)}")
        if not plain:
            for item_target, name in zip(target.elts, names, strict=True):
                self.assign(item_target, name)

    def discard(self, term: Term) -> None:
        if isinstance(term, Pack):
            for item in term.items:
                self.discard(item)
        elif isinstance(term, str) and not term.isidentifier():
            self.out.append(term)

    # One method for each kind of statement

    def body(self, nodes: list[ast.stmt]) -> list[Statement]:
        with self.aside() as body:
            for node in nodes:
                weave = getattr(self, f"_{type(node).__name__}", None)
                try:
                    if weave is None:
                        raise NotImplementedError(f"{type(node).__name__} cannot be woven")
                    weave(node)
                except NotImplementedError as refusal:
                    raise self.scope.error(str(refusal), node) from None
                if always_leaves(self.out):
                    break
        return body

    def _Pass(self, node: ast.stmt) -> None:
        pass

    def _Assert(self, node: ast.Assert) -> None:
        test = self.test(node.test) if __debug__ else Known(True)
        if isinstance(test, Known) and test.value:
            return
        if self.compiled:
            raise NotImplementedError(
                "only an `assert` of a constant can be compiled; use `raise self.method()`"
            )
        with self.aside() as failing:
            message = self.source(self.term(node.msg)) if node.msg else ""
            self.out.append(f"raise AssertionError({message})")
        self.out.append(If(f"(not {self.source(test)})", failing, []))

    def _Expr(self, node: ast.Expr) -> None:
        on_yield = self.scope.on_yield
        if self.scope.tries and isinstance(node.value, ast.Yield | ast.YieldFrom):
            raise NotImplementedError(
                "a `try` around a `yield` would catch the errors of the loop's body too"
            )
        if on_yield and isinstance(node.value, ast.Yield) and node.value.value:
            on_yield(self.term(node.value.value))
        elif on_yield and isinstance(node.value, ast.YieldFrom) and isinstance(node.value.value, ast.Call):
            callee, arguments, keywords = self.call_terms(node.value.value)
            assert isinstance(callee, Known)
            self.expand(callee.value, arguments, keywords, self.discard, on_yield)
        else:
            self.discard(self.term(node.value))

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self._Assign(ast.Assign([node.target], node.value))

    def _Assign(self, node: ast.Assign) -> None:
        term = self.term(node.value)
        if len(node.targets) > 1:
            term = self.kept_through(node, term)
        for target in node.targets:
            self.bind(target, term)

    def bind(self, target: ast.expr, term: Term) -> None:
        """As `assign`, but a local that is a constant needs no statement."""
        if isinstance(target, ast.Tuple) and isinstance(term, Pack):
            pairs = list(zip(target.elts, term.items, strict=True))
            aliases = {ast.unparse(name): item for name, item in pairs if self.is_alias(name, item)}
            self.scope.names.update(aliases)
            if rest := [(name, item) for name, item in pairs if ast.unparse(name) not in aliases]:
                self.unpack(ast.Tuple([name for name, _ in rest]), Pack([item for _, item in rest]))
        elif self.is_alias(target, term):
            self.scope.names[ast.unparse(target)] = term
        else:
            self.assign(target, term)

    def is_alias(self, target: ast.expr, term: Term) -> bool:
        """A local that is given a constant, in one place only, is that constant."""
        if not (isinstance(target, ast.Name) and isinstance(term, Known)):
            return False
        return target.id in steady_names(definition(self.scope.function))

    def _AugAssign(self, node: ast.AugAssign) -> None:
        """The operator stays an augmented one, since `+=` changes a list in place."""
        sign = SYMBOLS[type(node.op)]
        if isinstance(node.target, ast.Subscript):
            owner, at = map(self.settled, self.terms([node.target.value, node.target.slice]))
            value = self.copied(self.item(owner, at))
            change = self.source(self.term(node.value))
            self.out.append(f"{value} {sign}= {change}")
            self.set_item(owner, at, value)
            return
        name = self.variable(node.target)
        with self.aside() as ahead:
            change = self.source(self.term(node.value))
        if ahead:  # Python reads the old value before it makes the call, which may change it.
            value = self.copied(name)
            self.out += [*ahead, f"{value} {sign}= {change}", f"{name} = {value}"]
        else:
            self.out.append(f"{name} {sign}= {change}")

    def _Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            assert isinstance(target, ast.Subscript)
            if (part := part_of(self.term(target.value))) is None:
                self.out.append(f"del {self.source(self.term(target))}")
            elif isinstance(target.slice, ast.Slice) and target.slice.lower and not target.slice.upper:
                self.discard(self.special(part, "truncate", self.term(target.slice.lower)))
            else:
                raise NotImplementedError("only `del column[n:]` can be compiled")

    def _Return(self, node: ast.Return) -> None:
        self.scope.on_return(self.term(node.value) if node.value else Known(None))
        self.out.append(Leave(self.scope.end))
        self.scope.returns += 1

    def _Raise(self, node: ast.Raise) -> None:
        """`raise self.method()` calls the method in Python, after the fields are written back."""
        assert node.exc
        if isinstance(node.exc, ast.Call) and isinstance(node.exc.func, ast.Attribute) and not node.exc.args:
            part = part_of(self.term(node.exc.func.value))
            if part is not None and self.tries:
                raise NotImplementedError(
                    "`raise self.method()` leaves the routine, so no `try` can catch it"
                )
            if part is not None:
                self.failures.append((self.numbers[id(part)], node.exc.func.attr))
                self.out += [f"raised = {len(self.failures)}", Leave(self.end)]
                return
        if self.compiled:
            raise NotImplementedError("only `raise self.method()` can be compiled")
        cause = f" from {self.source(self.term(node.cause))}" if node.cause else ""
        self.out.append(Raise(f"raise {self.source(self.term(node.exc))}{cause}"))

    def _Try(self, node: ast.Try) -> None:
        if self.compiled or node.orelse or node.finalbody or any(clause.name for clause in node.handlers):
            raise NotImplementedError("only a plain try and except can be woven, and not compiled")
        self.tries += 1
        self.scope.tries += 1
        clauses = [("try:", self.body(node.body))]
        self.tries -= 1
        self.scope.tries -= 1
        for clause in node.handlers:
            assert clause.type
            clauses.append((f"except {self.source(self.term(clause.type))}:", self.body(clause.body)))
        self.out.append(Try(clauses))

    def _If(self, node: ast.If) -> None:
        test = self.test(node.test)
        if isinstance(test, Known):
            self.out += self.body(node.body if test.value else node.orelse)
        else:
            self.out.append(If(self.source(test), self.body(node.body), self.body(node.orelse)))

    def _Break(self, node: ast.Break) -> None:
        self.out.append(Leave(self.scope.loops[-1][1]))

    def _Continue(self, node: ast.Continue) -> None:
        self.out.append(Leave(self.scope.loops[-1][0]))

    def round(self, node: ast.For | ast.While, after: int) -> Block:
        label = next(self.serial)
        self.scope.loops.append((label, after))
        block = Block(label, self.body(node.body))
        self.scope.loops.pop()
        return block

    def _While(self, node: ast.While) -> None:
        after, ended = next(self.serial), next(self.serial)
        with self.aside() as ahead:
            test = self.test(node.test)
        if not ahead and isinstance(test, Known) and not test.value:
            self.out += self.body(node.orelse)
            return
        header = f"while {self.source(test)}:"
        if ahead:
            header = "while True:"
            ahead.append(If(f"(not {self.source(test)})", [Leave(ended)], []))
        loop = Block(ended, [Loop(header, [*ahead, self.round(node, after)])])
        self.out.append(Block(after, [loop, *self.body(node.orelse)]))

    def _For(self, node: ast.For) -> None:
        after = next(self.serial)

        def one_round(term: Term) -> None:
            if self.compiled and isinstance(node.target, ast.Tuple):  # LLVM finds the constants itself.
                self.assign(node.target, term)
            else:
                self.bind(node.target, term)
            self.out.append(self.round(node, after))

        with self.aside() as body:
            self.iterate(node, one_round)
        self.out.append(Block(after, [*body, *self.body(node.orelse)]))

    def iterate(self, node: ast.For, one_round: Callable[[Term], None]) -> None:
        if isinstance(node.iter, ast.Call):
            callee, arguments, keywords = self.call_terms(node.iter)
            if (
                isinstance(callee, Known)
                and is_woven(callee.value)
                and inspect.isgeneratorfunction(callee.value)
            ):
                # The loop's body runs in the middle of the generator, and may change what was passed to it.
                arguments = [self.kept_through(node, term) for term in arguments]
                keywords = {name: self.kept_through(node, term) for name, term in keywords.items()}
                self.expand(
                    callee.value, arguments, keywords, self.discard, self.within(self.scope, one_round)
                )
                return
            items = self.called(callee, arguments, keywords)
        else:
            items = self.term(node.iter)
        if isinstance(items, Known) and type(items.value) is tuple:
            items = Pack([Known(item) for item in items.value])
        if isinstance(items, Pack):
            for item in [self.kept_through(node, item) for item in items.items]:
                one_round(item)
        elif (part := part_of(items)) is not None:
            self.expand(part.__iter__, [], {}, self.discard, self.within(self.scope, one_round))  # type: ignore[attr-defined]
        else:
            name = (
                self.variable(node.target) if isinstance(node.target, ast.Name) else f"t_{next(self.serial)}"
            )
            with self.aside() as body:
                one_round(name)
            self.out.append(Loop(f"for {name} in {self.source(items)}:", body))
