"""Random functions on NumPy's arrays, compiled and compared with NumPy: `python -m tests.generated.arrays`.

The variables `m` and `n` are matrices and `v` is a row. They are often views of one another, and all are returned.
"""

import math
import random
import warnings

import numpy as np

from tests.generated.campaign import Finding, main
from tests.generated.grammar import Grammar
from tests.lowering.agreement import define
from tests.lowering.exactness import refusals

ARRAYS = Grammar()
ARRAYS.add("int", "a; b; 0; 1; -1; 2; a % 3", "int($item) % 3; $int - $int")
ARRAYS.add("axis", "0; 1; -1; a % 2")
ARRAYS.add("part", "slice(None); slice(None, None, -1); slice(None, None, -1); slice(1, None); slice(a, b)")
ARRAYS.add("picks", "[2, 0, 1]; [a, b, 0]; ORDER; v > 1")
ARRAYS.add("item", "m[a, b]; v[a]; 3; 0.5", """
    $matrix[$int, $int]; $row[$int]; $matrix.sum(); $row.sum(); $matrix.max(); $matrix.argmin(); $matrix.mean()
    np.count_nonzero($matrix); np.array_equal($matrix, $matrix); len($matrix.tobytes()); np.trace($matrix)
    sum($matrix.tobytes()[::3]); $item in $matrix; $row @ $row; $matrix.any()
""")  # fmt: skip
ARRAYS.add("row", "v; v; m[a]; n[:, b]; ORDER", """
    $matrix[$int]; $matrix[:, $int]; $row[$part]; $row[$picks]; $matrix[$picks, $picks]; $matrix.sum(axis=$axis)
    $matrix.min($axis); $matrix.argmax($axis); $row + $row; $row * $item; np.roll($row, $int); $matrix.ravel()[2:5]
    $matrix.flatten()[::3]; $matrix[$matrix > 1][:3]; np.diag($matrix); np.sort($row); $row.copy(); $matrix @ $row
    np.concatenate(($row, $row))[1:4]; np.nonzero($matrix)[$axis][:3]; np.array([$item, $item, $item]); $row.cumsum()
""")  # fmt: skip
ARRAYS.add("matrix", "m; m; n; n; s; TABLE; TENTHS", """
    $matrix.T; $matrix[$part, $part]; $matrix[$picks]; $matrix[:, $picks]; $matrix.copy(); np.copy($matrix)
    np.roll($matrix, $int, $axis); np.roll($matrix, $int); np.rot90($matrix, $int); np.flip($matrix, $axis)
    $matrix + $matrix; $matrix - $row; $matrix * $item; $matrix // 2; $matrix / 4; -$matrix; $matrix > $item
    $matrix == $matrix; np.where($matrix > 1, $matrix, $item); $matrix.reshape(3, -1); $matrix.ravel().reshape(3, 3)
    $row[:, None] + $row; np.array([$row, $row, $row]); np.vstack([$matrix[1:], $row]); $matrix.astype(float)
    np.concatenate(($matrix[:, :1], $matrix[:, 1:]), 1); np.zeros_like($matrix); np.sort($matrix, $axis)
    np.pad($matrix, 1)[1:4, :3]; np.asarray($matrix); $matrix.astype(np.int16); np.stack([$row, $row, $row])
    np.delete(np.pad($matrix, 1)[:, 1:4], [a, 4], 0); $matrix.cumsum($axis); np.maximum($matrix, $row)
""")  # fmt: skip
ARRAYS.add_statements("change", """
    m = $matrix; n = $matrix; v = $row; m[$int, $int] = $item; n[$int] = $row; m[$part, $part] = $matrix
    n[$part] = $item; v[$picks] = $row; m[m > 1] = $item; n[:, $picks] = $matrix; m += $matrix; v *= 2; n[$int] -= $row
    m[0], m[$int] = m[$int], m[0]; n.ravel()[$int] = 7; v[$part] = $row; m[$picks, $picks] += 1
""")  # fmt: skip
ARRAYS.add_statements("body", "$change ¶ $change; $change ¶ $change ¶ $change")

NAMES = {
    "np": np,
    "math": math,
    "TABLE": np.arange(9).reshape(3, 3).T % 4,
    "TENTHS": np.arange(9).reshape(3, 3) / 10,
    "ORDER": np.array([1, 2, 0]),
}


def _source(body):
    # The call of copysign makes the result keep the sign of a zero.
    lines = [
        "s, a, b = x",
        "math.copysign(1, a + 0.5)",
        "m = s.copy()",
        "n = m[::-1]",
        "v = m[1]",
        *ARRAYS.text(body).splitlines(),
    ]
    return "def f(x):\n    " + "\n    ".join([*lines, "return m, n, v\n"])


def _samples(rng):
    dtype = rng.choice([np.int64, np.int64, np.int32, np.uint8, np.float64, np.float32, np.bool_])
    boards = [np.array([rng.choices(range(5), k=3) for _ in range(3)], dtype) for _ in range(6)]
    return [(rng.choice([board, board.T]), rng.randint(0, 2), rng.randint(-1, 2)) for board in boards]


def _difference(body, samples):
    """What is wrong, if anything, and how many of the calls were refused."""
    try:
        return None, refusals(define(_source(body), **NAMES), samples)
    except Exception as error:
        return f"{type(error).__name__}: {error}", []


def check_seed(seed, counts):
    rng = random.Random(seed)
    body, samples = ARRAYS.grow(rng, "body", 3), _samples(rng)
    with warnings.catch_warnings(action="ignore"):
        wrong, refused = _difference(body, samples)
        counts["programs"] += 1
        if refused:
            counts["programs refused"] += 1
            counts["refused", refused[0].message[:70]] += 1
        if wrong:
            body = ARRAYS.shrink(body, lambda smaller: _difference(smaller, samples)[0])
            yield Finding(_source(body), "differs", _difference(body, samples)[0])


if __name__ == "__main__":
    main(check_seed)
