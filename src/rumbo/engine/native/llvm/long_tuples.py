"""Tuples of many integers, which lie in memory where short ones lie in registers.

Such a value is the address of its words. It is copied whenever it is assigned, so it means what a short tuple means.
The copies are on the heap, since a few dozen of 64 kB would overflow the stack of a thread.
"""

from rumbo.engine.native.llvm.writer import INT, Scalar
from rumbo.engine.native.memory import NO_MEMORY

ROUTINES = """
def same_words(first: int, second: int, count: int) -> bool:
    for at in range(count):
        if load_i8(first, at) != load_i8(second, at):
            return False
    return True

def hash_words(address: int, count: int, factor: int) -> int:
    code = 0
    for at in range(count):
        word = load_i8(address, at)
        code = wrapping_mul(wrapping_add(code, word ^ shift_down(word, 32)), factor)
    return code
"""


def address_of(value: Scalar) -> Scalar:
    return Scalar(INT, value.text)


def with_room(header: str, inner: str, arguments: list[Scalar], size: int) -> list[str]:
    """A function that calls `inner` with so many bytes for its long tuples, as its last argument."""
    given = ", ".join([*map(str, arguments), "i64 %room"])
    return [
        f"{header} {{\nentry:",
        f"%memory = call i8* @malloc(i64 {size})",
        "%room = ptrtoint i8* %memory to i64",
        "%lacks = icmp eq i64 %room, 0",
        "br i1 %lacks, label %failed, label %run",
        f"failed:\nret i64 {NO_MEMORY}",
        f"run:\n%result = call i64 @{inner}({given})",
        "call void @free(i8* %memory)",
        "ret i64 %result\n}",
    ]
