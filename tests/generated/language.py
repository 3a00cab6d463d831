"""The grammar of the Python that `compile=True` takes.

Each kind has two variables, such as `int_1` and `int_2`, and the hole `$var_int` is one of them. Parameters and loop
variables take the same names, so every expression is valid in every scope, and shadowing is tested all the time.
No rule may let a loop inside CPython run for ever, as `items.extend(iter(items))` would: nothing could stop it.
"""

import re

from tests.generated.grammar import Grammar
from tests.generated.world import ARRAYS

PYTHON = Grammar()
FIRST_VALUES = {}
# Values of these kinds cannot be returned as they are.
_SHOWN_AS = {"shape": "{}.size", "iterator": "list({})", "row": "{}.tolist()", "range": "list({})"}


def kind(name, first_values, atoms="", rules=""):
    """Add a kind that has variables. Their first values are made from the arguments a, b, r, t and w."""
    variables = f"{name}_1; {name}_2"
    FIRST_VALUES.update(zip(variables.split("; "), first_values.split("; "), strict=True))
    PYTHON.add(f"var_{name}", variables)
    PYTHON.add(name, f"{variables}; {variables}; {atoms}", f"${name} if $test else ${name}; {rules}")
    if name not in _SHOWN_AS:
        PYTHON.add("anything", "", f"${name}")
    PYTHON.add_statements("change", f"$var_{name} = ${name}")


# Numbers

PYTHON.add("anything", "int_1; maybe_1; str_1")
PYTHON.add("small", "0; 1; 2; 3; int_1 % 3; int_2 % 4", "$int % 4")
PYTHON.add("index", "0; -1; 1; int_1 % 2; int_2 % 3 - 1", "$int % 3 - 1; $bool")
PYTHON.add("end", "None; 1; -1; 0; 2; -9; 9; int_2", "$int; $maybe")
PYTHON.add("step", "-1; 1; 2; -2; None; int_2 % 5 - 2 or 3")
PYTHON.add("test", "int_1 > int_2; int_2 & 1; bool_1", "$bool; $bool; $bool; $bool; $anything")
kind("int", "a; b", "0; 1; 3; -7; LIMIT", """
    $int + $int; $int - $int; $int * $int; $int // $int; $int % $int; $int // 4; $int % -3; $int // -1; $int ** $small
    $int >> $small; $int << $small; $int >> $small * 32; $int << $small * 21; $int & $int; $int | $int; $int ^ $int
    -$int; ~$int; +$int; abs($int); min($int, $int); max($int, $int, $int); $int and $int; $int or $int; $maybe or $int
    divmod($int, $int)[$index]; pow($int, $small, $int); round($int, -$small); $int.bit_length(); $int.bit_count()
    $bool + $bool; -$bool; $bool * $int; int($bool); $bool << $small; int($float); round($float); int($str)
    math.floor($float); math.ceil($float); math.trunc($float); math.gcd($int, $int); math.lcm($int, $int)
    math.isqrt(abs($int)); math.comb($int % 70, $small); math.perm($int % 9, $small); math.factorial($int % 23)
    EDGE_INTEGERS[$int % 7]; EDGE_INTEGERS[$int % 7] + $index; PRIMES[$index]; len(EDGES[$small % 3])
    ($var_int := $int)
    sum($iter_int); sum($iter_int, $int); math.prod($iter_int); sum($iter_bool); sum($set_int); total($tuple_int)
    functools.reduce(lambda int_1, int_2: $int, $iter_int, $int); functools.reduce(operator.sub, $iter_int)
    fibonacci($int % 12); positive($int); weigh($int); weigh($int, $int, $int, scale=$int); weigh(*$pair, extra=$int)
    weigh($int, *$tuple_int); $function($int); $function($function($int)); operator.mul($int, $int); int(str($int))
    int(bin($int), 2); int($str, 36); len($range); $range[$index]; $pair[0]; $pair[$index]; $point.x; $point.y
    $card.rank; $card.worth; $card.note; $colour.value; $level + $int; int($level); $shape.area(); $shape.size
    $shape.sides; $shape.twice($int); $var_shape.grow($int); SHAPES[$index].area(); $account.balance
    $var_account.pay($int); len($str); ord($char); $str.find($str); $str.rfind($str, $end); $str.count($str, $end, $end)
    $str.find($str, $end, $end); $str.index($char); len($bytes); $bytes[$index]; $bytes.count($int % 256)
    $bytes.find($bytes); int($scalar); len($row); $counter[$int]; $counter.total(); len($groups[$int])
""")  # fmt: skip
kind("float", "r; b / 4", "0.5; -2.0; 0.1; RATE; EDGE_FLOATS[int_1 % 12]; EDGE_FLOATS[int_2 % 12]", """
    $float + $float; $float - $number; $number * $float; $number / $number; $float // $number; $number % $float
    $int / $int; -$float; abs($float); $float ** $small; abs($float) ** $float; $float ** -1; 2 ** -($small + 1)
    float($int); float($number); round($float, $small); min($float, $float); max($float, $float); $float or $float
    divmod($float, $float)[$index]; sum($iter_float, 0.0); math.fsum($iter_float); math.prod($iter_float, start=1.0)
    math.sqrt($number); math.log($number); math.log($number, $number); math.log2($number); math.log10($number)
    math.exp($float); math.sin($float); math.cos($number); math.atan2($number, $float); math.acos($float)
    math.tanh($float); math.copysign($number, $float); math.fabs($number); math.pow($number, $number)
    math.hypot($number, $number); math.dist($pair, $pair); math.radians($number); math.degrees($float)
    math.log1p($float); EDGE_FLOATS[$int % 12]; abs($complex); $complex.real; $complex.imag; float($scalar)
""")  # fmt: skip
kind("number", "a if b > 1 else r; b", "1; 1.0; True", """
    $int; $float; $bool; $number + $number; $number * $number; $number // $number; $number % $number; -$number
    min($number, $number); max($int, $float); abs($number); sum($iter_number); PRICES.get($str, 0); round($number, 1)
""")  # fmt: skip
kind("complex", "complex(a, b); 1j", "1j; 2 - 1j", """
    complex($number, $number); $complex + $complex; $complex * $complex; $complex - $number; $number * $complex
    $complex / $complex; $complex / $number; -$complex; $complex.conjugate(); $complex ** $small
""")  # fmt: skip
kind("bool", "a < b; b == 1", "True; False", """
    $int < $int; $int == $int; $int <= $int < $int; $int != $int >= $int; $number < $number; $int == $float
    $float >= $int; $number == $number; $float != $float; $bool and $bool; $bool or $bool; not $anything
    bool($anything)
    $bool & $bool; $bool ^ $bool; $bool | $bool; $bool is True; $maybe is None; $maybe is not None; $maybe == $int
    $anything == $anything; $anything != $anything; $anything is None; $anything in ($anything, $anything)
    isinstance($anything, int); isinstance($anything, (str, tuple)); isinstance($number, float)
    isinstance($number, bool)
    type($number) is int; type($anything) is tuple; isinstance($shape, Square); type($shape) is Square; is_even($small)
    any($iter_int); all($iter_bool); $int in $range; $range == $range; $pair in CELLS; $int in EDGES; $int in {1, 3, 5}
    math.isnan($float); math.isinf($number); math.isfinite($float); math.isclose($number, $float); $float.is_integer()
    $str in $str; $str.startswith($str); $str.endswith(($str, $char)); $str.isdigit(); $str.isalpha(); $str.islower()
    $str.isupper(); $str.isspace(); $str.isalnum(); $bytes in $bytes; $int % 256 in $bytes; $bytes < $bytes
    $colour is $colour; $level < $int; $level == $int; $point == $pair; $pair < $point; $account == $account
    $var_shape is $var_shape; $complex == $number; $counter == $counter; $counter <= $counter; $int in $groups
    bool($scalar < $scalar); bool($scalar == $number); bool($row.any()); np.array_equal($row, $row); $int in $row
""")  # fmt: skip
kind("maybe", "None; a if b else None", "None; 0", """
    $int; $int if $test else None; next($iterator, None); $dict_int.get($int); max($iter_int, default=None)
    $maybe and $int; $maybe or $maybe
""")  # fmt: skip

# Text

PYTHON.add("char", "'a'; ','; ' '; 'é'", "chr(97 + $small); $str[$index]; GRID[$index][$index]")
kind("str", "w; 'ab'", "''; 'a'; 'Ab 1'; '12'; TITLE", """
    $char; $str + $str; $str * $small; $str[$end:$end]; $str[$end:$end:$step]; $str or $str; min($str, $str)
    GRID[$index]
    str($int); str($bool); str($maybe); str($pair); repr($str); str($list_int); str($tuple_str); bin($int); str($point)
    f"{$var_int}:{$var_str}"; f"{$var_int:03d}|{$var_int:>4}|{$var_str:<3}"; f"{$var_str!r}{$var_bool}{$var_maybe}"
    f"{$var_int:b}"; f"{$var_bool:d}"; f"{$var_level}"; "%d-%s" % ($int, $str); "%s" % $int; "%3d%%" % $int
    "{1}{0}{k}".format($int, $str, k=$bool); format($int, "05"); $str.join($iter_str); $str.upper(); $str.lower()
    $str.swapcase(); $str.strip(); $str.lstrip($str); $str.rstrip($str); $str.replace($str, $str); $str.zfill($int % 7)
    $str.replace($str, $str, $index); $str.ljust($int % 7, $char); $str.rjust($int % 7); $str.removeprefix($str)
    $str.removesuffix($str); $str.partition($str)[$index]; $str.rpartition($char)[$index]; $colour.name; $card.suit
    $str.translate({97: "xy", 98: None, 32: 95})
""")  # fmt: skip
kind("bytes", "bytes(v % 256 for v in t); b'ab'", "b''; b'a'", """
    bytes(int_1 % 256 for int_1 in $iter_int); $bytes + $bytes; $bytes * $small; $bytes[$end:$end:$step]; bytes($small)
    bytes([$int]); bytes($buffer); $bytes.replace($bytes, $bytes)
""")  # fmt: skip
kind(
    "buffer",
    "bytearray(v % 256 for v in t); bytearray(2)",
    "",
    "bytearray($bytes); $buffer[$end:$end]; $buffer + $buffer",
)

# Records, objects and functions

kind("pair", "(a, b); (b, 1)", "(0, 1)", """
    ($int, $int); divmod($int, $int); tuple($point); $pair[::-1]; ($pair[1], $int); max($pair, $pair)
""")  # fmt: skip
kind("point", "Point(a, b); Point(1)", "Point(0, 1)", """
    Point($int, $int); Point(y=$int, x=$int); Point(*$pair); $point._replace(y=$int); $point.moved($int)
""")  # fmt: skip
kind("card", "Card(a, w); Card(b, note=a)", "Card(1)", """
    Card($int, $str, $int); $card + $card; $int * $card; dataclasses.replace($card, rank=$int); $card or $card
""")  # fmt: skip
kind(
    "colour",
    "COLOURS[a % 3]; Colour.RED",
    "Colour.BLUE",
    "Colour($small); $colour.following(); COLOURS[$index]",
)
kind("level", "Level(a % 3); Level.HIGH", "Level.LOW", "Level($small); max($level, $level)")
kind("account", "Account(a); Account(b, [1])", "", """
    Account($int); Account($int, $list_int); copy.copy($account); copy.deepcopy($account)
""")  # fmt: skip
kind("shape", "Square(a); Tile(b) if a else Shape(b)", "", """
    Shape($int); Square($int); Tile($int, $int); Square.unit(); $shape.unit(); copy.copy($shape)
""")  # fmt: skip
PYTHON.add("function", "abs; operator.neg; Shape.twice; lambda int_1: int_1 + int_2", """
    lambda int_1: $int; lambda int_2: $int; lambda int_1, int_2=$int: $int; adder($int); functools.partial(max, $int)
    functools.partial(weigh, scale=$int); $var_shape.grow; $var_account.pay
""")  # fmt: skip
kind("range", "range(a % 5); range(b % 7, -2, -2)", "range(3)", """
    range($small); range($index, $int % 6); range($int % 9, $index, $step or 1); $range[$end:$end:$step]
""")  # fmt: skip

# NumPy

_TABLES = [name.upper() for name in ARRAYS] + ["BOOL", "INT64", "FLOAT64"] * 3
PYTHON.add("table", ";".join(_TABLES))
kind("scalar", "INT64[a % 2, b % 3]; FLOAT64[b % 2, a % 3]", "$table[int_1 % 3, int_2 % 3]; $table[0][int_2 % 3]", """
    $scalar + $scalar; $scalar - $number; $int * $scalar; $scalar * $scalar; $scalar / $scalar; $scalar // $scalar
    $scalar % $int; -$scalar; ~$scalar; abs($scalar); $scalar & $scalar; $scalar | $bool; $scalar << $small
    $scalar ** $small; $scalar < $number; $scalar == $scalar; min($scalar, $scalar); round($scalar); $row[$index]
    $row.sum(); $row.max(); np.min($row); $row.mean(); $row.argmax(); $row @ $row; sum($row); max($row); $row.all()
    np.count_nonzero($row); np.abs($scalar); np.sqrt($scalar); np.minimum($scalar, $number); np.sign($scalar)
    np.floor($scalar); np.clip($scalar, 1, 5); $scalar.item(); np.sum($tuple_int)
""")  # fmt: skip
kind("row", "INT64[a % 2]; BOOL[b % 3]", "$table[int_1 % 3]; $table[:, int_2 % 3]", """
    $row + $row; $row - $scalar; $int * $row; $row * $float; $row / $row; $row // $int; $row % 3; -$row; ~$row
    $row ** 2
    $row & $row; $row > $number; $row == $row; $row[::-1]; $row[$end:$end]; $row[$row > 1]; np.abs($row); abs($row)
    np.array(($int, $number, $bool)); np.maximum($row, $row); np.clip($row, 1, 5); np.flatnonzero($row); $row.copy()
""")  # fmt: skip

# Containers. In these rules, T stands for each kind of item in turn, and ITEMS for a first value.

_ITEMS = {
    "int": "t", "float": "(v / 2 for v in t)", "str": "w.split(' ')", "pair": "zip(t, t[1:])",
    "bool": "(v > 1 for v in t)",
    "number": "(a, r, b)", "maybe": "(v or None for v in t)", "card": "map(Card, t)", "point": "map(Point, t)",
    "colour": "COLOURS[a % 3 :]", "tuple_int": "(t, t[1:], ())", "list_int": "([a], [], list(t))",
    "frozenset_int": "(frozenset(t), frozenset({a}))",
}  # fmt: skip
_ANY_ITEM = {
    "T": """
        $list_T[$index]; $tuple_T[$index]; $var_list_T.pop(); next(iter($iter_T), $T); $deque_T[$index]
        max($iter_T, key=lambda T_1: $int, default=$T); ($T, $T)[$index]; (lambda T_1, T_2=$T: $T)($T)
    """,
    "int": "len($list_T); $tuple_T.count($T); $list_T.index($T); push($var_list_T, $T); sum(1 for _ in $iter_T)",
    "bool": """
        $T in $list_T; $T not in $iter_T; $T == $T; $list_T == $list_T; $tuple_T != $tuple_T; $deque_T == $deque_T
        any($test for T_1 in $iter_T); $var_list_T is $var_list_T
    """,
    "iter_T": """
        $list_T; $tuple_T; $deque_T; reversed($list_T); reversed($tuple_T); iter($tuple_T); ($T for int_1 in $iter_int)
        (T_1 for T_1 in $iter_T if $test); ($T for T_1 in $iter_T for T_2 in $tuple_T); map(lambda T_2: $T, $iter_T)
        filter(None, $iter_T); filter(lambda T_1: $test, $iter_T); itertools.chain($iter_T, $iter_T)
        itertools.islice($iter_T, $small); itertools.islice($iter_T, $small, None, 2); itertools.repeat($T, $small)
        itertools.islice(itertools.cycle($iter_T), $small); itertools.takewhile(lambda T_1: $test, $iter_T)
        itertools.dropwhile(lambda T_1: $test, $iter_T); itertools.compress($iter_T, $iter_bool)
        itertools.filterfalse(None, $iter_T); (T_1 for T_1, _ in itertools.groupby($iter_T))
        itertools.accumulate($iter_T, lambda T_1, T_2: $T); itertools.chain.from_iterable(zip($iter_T, $iter_T))
        (T_2 for _, T_2 in enumerate($iter_T)); {int_1: $T for int_1 in $iter_int}.values()
    """,
    "iter_int": "($int for T_1 in $iter_T)",
}  # fmt: skip
_ORDERED_ITEM = {
    "T": "min($iter_T); max($iter_T, default=$T); min($T, $T, key=lambda T_2: $int)",
    "int": "bisect.bisect_left(sorted($iter_T), $T); bisect.bisect($list_T, $T)",
    "bool": "$T < $T; $T >= $T; $list_T < $list_T; $tuple_T >= $tuple_T",
    "list_T": """
        sorted($iter_T); sorted($iter_T, reverse=$bool); heapq.nsmallest($small, $iter_T)
        heapq.nlargest($small, $list_T)
    """,
}  # fmt: skip
_HASHED_ITEM = {
    "int": """
        len($set_T); $dict_T[$T]; $dict_T.get($T, $int); $var_dict_T.pop($T, $int); $var_dict_T.setdefault($T, $int)
        Counter($iter_T)[$T]; len($dict_T.keys() & $set_T)
    """,
    "bool": """
        $T in $set_T; $T in $frozenset_T; $T in $dict_T; $set_T <= $frozenset_T; $set_T > $set_T; $set_T == $frozenset_T
        $set_T.isdisjoint($iter_T); $frozenset_T.issubset($iter_T); $dict_T == $dict_T; ($T, $int) in $dict_T.items()
    """,
    "iter_T": """
        $dict_T; $dict_T.keys(); reversed($dict_T); (T_1 for T_1, _ in Counter($iter_T).most_common()); $set_T
    """,
    "iter_int": "$dict_T.values(); ($int for T_1, int_1 in $dict_T.items())",
}  # fmt: skip


def _add_containers(item, items):
    def of(text):
        return re.sub(r"(?<![A-Za-z])T(?![A-Za-z])", item, text).replace("ITEMS", items)

    def add_kind(*texts):
        kind(*map(of, texts))

    def add_rules(table):
        for name, rules in table.items():
            PYTHON.add(of(name), "", of(rules))

    PYTHON.add(of("iter_T"), of("list_T_1; tuple_T_1"))
    add_rules(_ANY_ITEM)
    add_kind("list_T", "list(ITEMS); list(ITEMS)[:2]", "[]", """
        [$T]; [$T, $T, $T]; list($iter_T); list($iter_T); [*$iter_T, $T]; $list_T + $list_T; $list_T * $small
        $list_T.copy()
        $list_T[$end:$end]; $list_T[$end:$end:$step]; [$T for T_1 in $iter_T if $test]; $list_T or $list_T
        sorted($iter_T, key=lambda T_1: $int, reverse=$bool); copy.deepcopy($list_T)
    """)  # fmt: skip
    add_kind("tuple_T", "tuple(ITEMS); ()", "()", """
        ($T,); ($T, $T); tuple($iter_T); tuple($iter_T); ($T, *$iter_T); $tuple_T + $tuple_T; $small * $tuple_T
        $tuple_T[$end:$end]; $tuple_T[$end:$end:$step]
    """)  # fmt: skip
    add_kind("deque_T", "deque(ITEMS); deque()", "", "deque($iter_T); $deque_T.copy()")
    PYTHON.add_statements("change", of("""
        $var_list_T.append($T); $var_list_T.extend(itertools.islice($iter_T, 9)); $var_list_T.insert($int, $T)
        $var_list_T[$index] = $T
        $var_list_T += $list_T; $var_list_T *= $small; $var_list_T[$end:$end] = $iter_T; del $var_list_T[$index]
        del $var_list_T[$end:$end]; $var_list_T.remove($T); $var_list_T.reverse(); $var_list_T.clear()
        $var_T = $var_list_T.pop($index); $var_list_T.sort(key=lambda T_1: $int); $var_tuple_T += $tuple_T
        $var_T, $var_T = $T, $T; $var_T, *$var_list_T = $iter_T; *$var_list_T, $var_T, $var_T = $iter_T
        $var_list_T[$index], $var_T = $T, $T; $var_deque_T.appendleft($T); $var_deque_T.rotate($int)
        $var_T = $var_deque_T.popleft(); $var_deque_T.extendleft($iter_T); $var_deque_T.append($T)
    """))  # fmt: skip
    if item not in ("maybe", "colour", "frozenset_int"):
        add_rules(_ORDERED_ITEM)
        PYTHON.add_statements("change", of("""
            $var_list_T.sort(); heapq.heappush($var_list_T, $T); heapq.heapify($var_list_T)
            bisect.insort($var_list_T, $T)
            $var_T = heapq.heappop($var_list_T); $var_T = heapq.heappushpop($var_list_T, $T)
        """))  # fmt: skip
    if item != "list_int":
        add_rules(_HASHED_ITEM)
        add_kind("set_T", "set(ITEMS); set()", "", """
            {$T, $T}; set($iter_T); {$T for T_1 in $iter_T}; $set_T | $set_T; $set_T & $frozenset_T; $set_T - {$T}
            $set_T ^ $set_T; $set_T.union($iter_T); $set_T.difference($iter_T, $iter_T); $set_T.copy()
        """)  # fmt: skip
        add_kind("frozenset_T", "frozenset(ITEMS); frozenset()", "", """
            frozenset($iter_T); frozenset($set_T); $frozenset_T | $set_T; $frozenset_T.intersection($iter_T)
            $frozenset_T.symmetric_difference($iter_T)
        """)  # fmt: skip
        add_kind("dict_T", "dict(zip(ITEMS, range(9))); {}", "", """
            {$T: $int, $T: $int}; {T_1: $int for T_1 in $iter_T}; dict(zip($iter_T, $iter_int)); $dict_T | $dict_T
            {**$dict_T, $T: $int}; dict.fromkeys($iter_T, $int); $dict_T.copy(); dict(Counter($iter_T))
        """)  # fmt: skip
        PYTHON.add_statements("change", of("""
            $var_set_T.add($T); $var_set_T.discard($T); $var_set_T.remove($T); $var_set_T.update($iter_T)
            $var_set_T -= $set_T; $var_set_T ^= $set_T; $var_set_T &= $frozenset_T; $var_frozenset_T |= $set_T
            $var_dict_T[$T] = $int; $var_dict_T[$T] += $int; del $var_dict_T[$T]; $var_dict_T.update($dict_T)
            $var_T, $var_int = $var_dict_T.popitem()
        """))  # fmt: skip


# The rules of each kind of item would drown those of integers and booleans, unless these count several times.
for _kind in ("int", "bool"):
    PYTHON.rules[_kind] *= 4
for _item, _items in _ITEMS.items():
    _add_containers(_item, _items)

PYTHON.add("iter_int", "range_1", """
    $range; $range; reversed($range); digits($int); countdown($small); $bytes; $buffer; $point; PRIMES
    EDGES[$small % 3]
    sorted($set_int); map($function, $iter_int); map(operator.add, $iter_int, $iter_int)
    itertools.accumulate($iter_int)
    itertools.islice(itertools.count($int, $int), $small); itertools.starmap(operator.sub, $iter_pair); $var_iterator
    itertools.islice($counter.elements(), 9); $account.history; $groups[$int]
    (len(list(run)) for _, run in itertools.groupby($iter_int, $function))
""")  # fmt: skip
PYTHON.add("iter_pair", "", """
    zip($iter_int, $iter_int); zip($iter_int, $iter_int, strict=True); enumerate($iter_int, $int); $dict_int.items()
    itertools.product($iter_int, $range); itertools.combinations($iter_int, 2); itertools.pairwise($iter_int)
    itertools.permutations($tuple_int[:3], 2); itertools.zip_longest($iter_int, $iter_int, fillvalue=$int)
    itertools.zip_longest($iter_int, $iter_int, $iter_int, fillvalue=$int)
    $counter.most_common($small); sorted(CELLS)
""")  # fmt: skip
PYTHON.add("iter_tuple_int", "", """
    itertools.combinations($tuple_int[:4], $small); itertools.product($pair, repeat=$small); zip(*$list_list_int)
    itertools.combinations_with_replacement($pair, $small); itertools.permutations($tuple_int[:3])
""")  # fmt: skip
PYTHON.add("iter_str", "", """
    $str; GRID; PRICES; $str.split(); $str.split($str); $str.split($char, $index); $str.rsplit($char, $small)
    $str.split(None, $small); $str.splitlines(); map(str, $iter_int); sorted($set_str)
""")  # fmt: skip
PYTHON.add("iter_colour", "", "Colour")
kind("iterator", "iter(t); digits(a)", "", "iter($iter_int); ($int for int_1 in $iter_int)")
kind("counter", "Counter(t); Counter()", "", """
    Counter($iter_int); Counter($dict_int); $counter + $counter; $counter - $counter; $counter & $counter
    $counter | $counter; +$counter; $counter.copy()
""")  # fmt: skip
kind("groups", "defaultdict(list); defaultdict(list, {a: [b]})", "", "$groups.copy()")

# Statements

PYTHON.add_statements("update", """
    $var_int = $int; $var_int = $int; $var_int += $int; $var_int -= $int; $var_int *= $int; $var_int //= $int
    $var_int ^= $int; $var_int <<= $small; $var_int = $var_int = $int; $var_int, $var_int = $pair; $var_bool = $bool
    $var_bool = $bool; $var_float = $float; $var_float += $number; $var_number /= $number; $var_number = $number
    $var_str = $str; $var_str += $str; $var_maybe = $maybe; $var_list_int.append($int); $var_list_int[$index] += $int
    $var_int, $var_list_int[int_1 % 2] = $pair; ($var_int, $var_int), $var_str = $pair, $str; $var_int: int = $int
    $var_list_list_int[$index].append($int); $var_list_list_int[$index] += $tuple_int; $var_list_int = list($iter_int)
    $var_counter[$int] += $int; $var_counter.update($iter_int); $var_counter.subtract($iter_int)
    $var_counter -= $counter
    $var_groups[$int].append($int); $var_buffer.append($int); $var_buffer[$index] = $int; $var_buffer += $bytes
    $var_shape.size += $int; $var_account.balance = $int; $var_account.history.append($int); $var_scalar = $scalar
    $var_scalar += $scalar; $var_row = $row; $var_iterator = $iterator; $var_int = next($var_iterator, $int)
    assert $test or $test; $anything; result = $anything
""")  # fmt: skip
PYTHON.add(
    "error", "Exception; ValueError; LookupError; ArithmeticError; (IndexError, ZeroDivisionError); KeyError"
)
_COMPOUND = """
    $update; $update; $update; $update; $change; $change; $change; $change; $change; $change
    $BLOCK ¶ $BLOCK; $BLOCK ¶ $BLOCK; $BLOCK ¶ $BLOCK; $BLOCK ¶ $BLOCK; $BLOCK ¶ $BLOCK; $BLOCK ¶ $BLOCK
    if $test: ¶→$BLOCK; if $test: ¶→$BLOCK ¶ elif $test: ¶→$BLOCK ¶ else: ¶→$BLOCK; if $test: ¶→return $anything
    if $test: ¶→raise ValueError($int); assert $test, $int
    if $var_maybe is not None: ¶→$BLOCK ¶→$var_int = $var_maybe or $int
    for $var_int in $iter_int: ¶→$round; for $var_int in $iter_int: ¶→$round ¶ else: ¶→$BLOCK
    for $var_int, $var_int in $iter_pair: ¶→$round; for $var_str in $iter_str: ¶→$round
    for $var_int in $set_int: ¶→$round; for int_2 in $frozenset_int: ¶→$update; $var_int = $var_set_int.pop()
    for $var_number in ($int, $float): ¶→$round; for $var_list_int in $iter_list_int: ¶→$round
    while (fuel := fuel - 1) > 0 and $test: ¶→$round; while fuel > 0: ¶→fuel -= 2 ¶→$round ¶ else: ¶→$BLOCK
    try: ¶→$BLOCK ¶ except $error: ¶→$BLOCK; try: ¶→$BLOCK ¶→$BLOCK ¶ except Exception: ¶→$BLOCK
    try: ¶→$BLOCK ¶ finally: ¶→$BLOCK; try: ¶→$BLOCK ¶ except $error: ¶→$BLOCK ¶ finally: ¶→$BLOCK
    try: ¶→$BLOCK ¶ except $error: ¶→$BLOCK ¶ except Exception: ¶→$BLOCK ¶ else: ¶→$BLOCK
    match $anything: ¶→case 0 | None | "ab": ¶→→$BLOCK ¶→case int(int_2) if $test: ¶→→$BLOCK ¶→case [_, *_]: ¶→→$BLOCK
    match $tuple_int: ¶→case (): ¶→→$BLOCK ¶→case (int_1, 0 | 1 as int_2): ¶→→$BLOCK \
    ¶→case (int_2, *list_int_2, _): ¶→→$BLOCK
    match ($point, $colour): ¶→case (Point(0, int_1), _): ¶→→$BLOCK ¶→case (Point(y=int_2), Colour.RED): ¶→→$BLOCK
    match $dict_int: ¶→case {1: int_1}: ¶→→$BLOCK ¶→case _: ¶→→$BLOCK
    def change(int_1): ¶→nonlocal int_2 ¶→int_2 += $int ¶→return $int ¶ $BLOCK ¶ $var_int = $int + change($int) + int_2
    def descend(depth, int_1): ¶→if depth <= 0 or $test: ¶→→return $int ¶→return descend(depth - 1, $int) + $int \
    ¶ $var_int = descend($small, $int)
    def produce(int_2): ¶→yield $int ¶→for int_1 in $iter_int: ¶→→if $test: ¶→→→return \
    ¶→→yield push(list_int_2, $int) ¶→yield from $iter_int ¶ for $var_int in produce($int): ¶→$round
    def depth_of(depth, int_1=$int): ¶→return $int if depth <= 0 else depth_of(depth - 1) + int_1 \
    ¶ int_2 = 1 ¶ $var_int = depth_of($small) ¶ $BLOCK ¶ $var_int = depth_of($small, $int)
    def make(int_2): ¶→def step(): ¶→→nonlocal int_2 ¶→→int_2 += $int ¶→→return int_2 ¶→return step \
    ¶ first, second = make($int), make($int) ¶ $BLOCK ¶ $var_pair = first() + second(), first()
    @functools.cache ¶ def cached(number_1): ¶→return $number ¶ $var_number = cached($number) + cached($number)
    later = lambda: $int ¶ $BLOCK ¶ $var_int = later(); lazy = $iter_int ¶ $BLOCK ¶ $var_list_int = list(lazy)
    makers = [lambda: $int for int_1 in $range] ¶ $var_list_int = [make() for make in makers]
"""
PYTHON.add_statements("block", _COMPOUND.replace("BLOCK", "block"))
PYTHON.add_statements("round", _COMPOUND.replace("BLOCK", "round"))
PYTHON.add_statements(
    "round", "if $test: ¶→break; if $test: ¶→continue; $round ¶ if $test: ¶→break ¶ $round;" * 2
)
PYTHON.add_statements(
    "body", "$block ¶ $block; $block; $update ¶ $change ¶ $change; $update; result = $anything"
)
PYTHON.add_statements(
    "body", "result = $int; result = $float; result = $str; result = $bool; result = list($iter_int)"
)

FIRST_VALUES |= {"fuel": "6", "result": "None"}


def function_source(body):
    """A function `f` that sets up the variables that the body names, runs it, and returns them all."""
    text = PYTHON.text(body)
    names = [name for name in dict.fromkeys(re.findall(r"\w+", text)) if name in FIRST_VALUES]
    results = [_SHOWN_AS.get(name[:-2], "{}").format(name) for name in names]
    lines = [
        "a, b, r, t, w = x",
        *(f"{name} = {FIRST_VALUES[name]}" for name in names),
        *text.splitlines(),
        f"return ({''.join(f'{result}, ' for result in results)})",
    ]
    return "def f(x):\n" + "".join(f"    {line}\n" for line in lines)
