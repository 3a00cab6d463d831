"""The exported routines of some low-level source, and all that they call, as one LLVM module."""

import ast
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rumbo.engine.native.llvm import long_tuples
from rumbo.engine.native.llvm.expressions import dotted
from rumbo.engine.native.llvm.frame import Frame
from rumbo.engine.native.llvm.operators import FLOAT_DIVISION
from rumbo.engine.native.llvm.statements import Statements
from rumbo.engine.native.llvm.variables import Variables, assignment_counts
from rumbo.engine.native.llvm.writer import BOOL, FLOAT, INT, Scalar, Type, literal, spelled
from rumbo.engine.parts import BUILDING

_TYPES = {"int": INT, "float": FLOAT, "bool": BOOL}
_ATTRIBUTES = {"rare": "cold noinline"}  # for each decorator
_MOST_LINES_INLINED = 60


@dataclass
class Routine:
    symbol: str
    parameters: tuple[Type, ...]
    result: Type
    can_fail: bool = True
    """Whether it may store a fault. A routine that is still being written, since it recurses, is taken to."""


class Module:
    def __init__(self, sources: Sequence[str], exports: Sequence[str], optimised: bool):
        self._exports, self._optimised = exports, optimised
        self.definitions: dict[str, ast.FunctionDef] = {}
        self.constants = {"inf": literal(math.inf), "nan": literal(math.nan)}
        for source in (FLOAT_DIVISION, long_tuples.ROUTINES, *sources):
            for node in parsed(source):
                if isinstance(node, ast.FunctionDef):
                    self.definitions[node.name] = node
                elif isinstance(node, ast.Assign):
                    self.constants[dotted(node.targets[0])] = literal(ast.literal_eval(node.value))
        self._routines: dict[str, Routine] = {}
        self._functions: list[str] = []
        self._declarations: dict[str, None] = {}
        self._regions: dict[str, int] = {}

    def text(self) -> str:
        for name in self._exports:
            self.routine(name)
        metadata = ['!0 = !{!"branch_weights", i32 1, i32 2000}']
        for region, number in self._regions.items():
            kind = f'!{{!"{region}", !{{!"rumbo"}}, i64 0}}'
            metadata.append(f"!{number} = !{{{kind}, {kind}, i64 0}}")
        return "\n".join([*self._declarations, *self._functions, *metadata, ""])

    def routine(self, name: str) -> Routine:
        """What a caller must know of the routine, which is written when it is first asked for."""
        if name not in self._routines:
            definition = self.definitions[name]
            parameters = tuple(_type(parameter.annotation) for parameter in definition.args.args)
            symbol = f"rumbo_{name}" if name in self._exports else f"local.{name}"
            self._routines[name] = Routine(symbol, parameters, _type(definition.returns))
            self._write(definition, self._routines[name])
        return self._routines[name]

    def _write(self, definition: ast.FunctionDef, routine: Routine) -> None:
        names = [parameter.arg for parameter in definition.args.args]
        arguments = [Scalar(spelled(kind), f"%given{at}") for at, kind in enumerate(routine.parameters)]
        assigned_once = {name for name, count in assignment_counts(definition).items() if count == 1}
        types: dict[str, Type] = {}
        while True:
            out = Frame(self._declarations, self._regions)
            variables = Variables(out, assigned_once, types, self._optimised)
            for name, argument, kind in zip(names, arguments, routine.parameters, strict=True):
                variables.write(name, out.spread(argument, kind))
            Statements(self, out, variables, routine.result).body(definition.body)
            if not variables.widened:
                break
        result = spelled(routine.result)
        out.end(f"ret {result} zeroinitializer")
        out.finish(Scalar(INT, "%given0"), result)
        routine.can_fail = out.can_fail
        linkage = "" if definition.name in self._exports else "internal "
        attributes = " ".join(_ATTRIBUTES[dotted(decorator)] for decorator in definition.decorator_list)
        places, lines = variables.finish(), list(filter(None, out.lines))
        if linkage and not attributes and not self._optimised and len(lines) <= _MOST_LINES_INLINED:
            attributes = "alwaysinline"  # The quick passes do not weigh what is worth inlining.
        listed = ", ".join(map(str, arguments))
        header = f"define {linkage}{result} @{routine.symbol}({listed}) nounwind {attributes}"
        if out.room:
            inner = f"in_room.{definition.name}"
            self._functions += long_tuples.with_room(header, inner, arguments, out.room)
            self._declarations |= dict.fromkeys(["declare i8* @malloc(i64)", "declare void @free(i8*)"])
            header = f"define internal {result} @{inner}({listed}, i64 %room) nounwind"
        self._functions += [f"{header} {{\nentry:", *places, *lines, "}"]


@lru_cache(maxsize=8)  # the routines that every program shares are parsed once
def parsed(source: str) -> list[ast.stmt]:
    with BUILDING:
        return ast.parse(source).body


def _type(annotation: ast.expr | None) -> Type:
    if isinstance(annotation, ast.Subscript):
        items = annotation.slice.elts if isinstance(annotation.slice, ast.Tuple) else [annotation.slice]
        return tuple(map(_type, items))
    return _TYPES[annotation.id] if isinstance(annotation, ast.Name) else INT
