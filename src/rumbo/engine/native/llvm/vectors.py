"""The intrinsics for vectors, which hold tuple costs. `writer.Vector` says how they behave."""

from typing import TYPE_CHECKING

from rumbo.engine.native.llvm.writer import FLOAT, INT, Scalar, Value, Vector, literal

if TYPE_CHECKING:
    from rumbo.engine.native.llvm.frame import Frame


def make(out: "Frame", *items: Value) -> Scalar:
    return out.vector(list(items))


def item(out: "Frame", vector: Scalar, place: Scalar) -> Value:
    if not isinstance(vector.type, Vector):
        return vector
    return out.emit(FLOAT, f"extractvalue {vector}, {place.text}")


def load(out: "Frame", address: Scalar, width: Scalar) -> Scalar:
    places = [out.pointer(FLOAT, address, literal(at)) for at in range(int(width.text))]
    return out.vector([out.emit(FLOAT, f"load double, {place}") for place in places])


def store(out: "Frame", address: Value, vector: Value, width: Scalar) -> None:
    start = out.scalar(address, INT)
    for at, number in enumerate(out.vector_items(vector, Vector(int(width.text)))):
        out.lines.append(f"store {number}, {out.pointer(FLOAT, start, literal(at))}")
