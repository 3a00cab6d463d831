"""From low-level source to object code, through llvmlite.

The source is a module of routines in a small part of Python's syntax:

- A routine annotates its parameters and its result with `int`, `float`, `bool` or a `tuple[...]` of these. It may
  call any other routine, and the operations in `intrinsics`.
- Statements are assignments, calls, `if`, `while`, `for` over a `range`, `break`, `continue` and `return`.
  `goto(n)` jumps forward to `label(n)`.
- An integer has 64 bits. A variable that is ever given a float is a float throughout.
- `name: Field = value` begins a variable that lives as long as the routine, as the fields of parts do.
- `@rare` keeps a routine, and the code that calls it, out of the hot path.
- `name.NAME = 3`, outside any routine, defines a constant.

Nothing is counted or raised, and nothing is allocated but the room for `long_tuples`.
"""
