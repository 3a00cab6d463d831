"""Compiled scanners for large, regular files, several times as fast as the csv module.

At anything unusual a scanner gives up. The plain reader then reads the file, or says what is wrong with it.

pyarrow's CSV reader was tried in their place. On a million edges it took 3 times the CPU time, mostly to number the
names, and twice the time when imports are counted. `python -m benchmarks files` compares the two.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from rumbo.engine.engine import compiled_engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.readers.decimals import Decimals
from rumbo.spaces.graph.readers.name_table import Mentions, NameTable
from rumbo.spaces.graph.readers.table.directions import BACKWARD, BOTH
from rumbo.spaces.graph.readers.table.layout import Layout
from rumbo.spaces.graph.routing.batches import thread_count
from rumbo.spaces.graph.storage.edges import Edges
from rumbo.spaces.graph.storage.vectors import join_vectors, pack_cost_vector
from rumbo.spaces.graph.storage.words import EACH_BYTE, PADDING, bytes_below, first_marked, word_at

TAB, NEWLINE, RETURN, SPACE, QUOTE, HASH, PERCENT, MINUS, ZERO, LETTER_C = b'\t\n\r "#%-0c'
_ROOMY = 10**17  # a number below this can take one more digit
_PIECE_BYTES = 1 << 20
_MOST_THREADS = 4  # one thread numbers all the names, and cannot keep up with more


def scan_triples(content: bytes, start: int, letter: str) -> Any:
    """The three columns of lines such as `a 1 2 803`, or None."""

    def scan(piece: bytes) -> Any:
        scanner = _TripleScanner(piece, ord(letter))
        return np.asarray(scanner.numbers.view()) if compiled_engine().weave(scanner.scan)() else None

    pieces = list(_scanned(scan, content, start))
    if not pieces or any(piece is None for piece in pieces):
        return None
    return tuple(np.concatenate([piece[column::3] for piece in pieces]) for column in range(3))


def scan_edges(
    content: bytes, start: int, separator: str, layout: Layout, comments: list[int]
) -> Edges | None:
    """The edges from this byte on, or None. Where each comment begins is added to `comments`."""
    engine, names, way_names = compiled_engine(), NameTable(), NameTable()
    pieces: list[tuple[Any, Any, Any]] = []
    ways = []

    def scan(piece: bytes) -> _EdgeScanner | None:
        scanner = _EdgeScanner(piece, separator, layout)
        return scanner if engine.weave(scanner.scan)() else None

    for scanner in _scanned(scan, content, start):
        if scanner is None:
            return None
        comments += [start + at for at in scanner.comments]
        start += scanner.size - 1
        ends = names.numbers_of(scanner.mentions)
        costs = np.ones(len(ends) // 2, int) if layout.cost is None else scanner.costs.finished(scanner.piece)
        if costs is None:
            return None
        pieces.append((ends[::2], ends[1::2], costs))
        if layout.ways is not None:
            ways.append(way_names.numbers_of(scanner.ways))
    if not len(names.codes):
        return None
    if layout.ways is not None:
        meanings = np.array([layout.ways.meanings.get(way.lower(), 0) for way in way_names.packed()])
        if not meanings.all():
            return None
        if not layout.ways.is_undirected(set(meanings.tolist())):
            pieces = _followed(pieces, [meanings[piece] for piece in ways])
    tails, heads, costs = zip(*pieces, strict=True)
    edges = Edges(
        names.packed(), join_vectors(tails, "i4"), join_vectors(heads, "i4"), pack_cost_vector(*costs)
    )
    edges.directed = layout.ways is None or not layout.ways.is_undirected(set(meanings.tolist()))
    return edges


def _followed(pieces: list[tuple[Any, Any, Any]], ways: list[Any]) -> list[tuple[Any, Any, Any]]:
    """The edges, turned where they go backward; and then the way back of each that goes both ways."""
    there, back = [], []
    for (tails, heads, costs), way in zip(pieces, ways, strict=True):
        turned, both = way == BACKWARD, way == BOTH
        there.append((np.where(turned, heads, tails), np.where(turned, tails, heads), costs))
        back.append((heads[both], tails[both], costs[both]))
    return there + back


def _scanned(scan: Callable[[bytes], Any], content: bytes, start: int) -> Iterator[Any]:
    """What `scan` makes of each piece of whole lines, in order, while threads scan the next few."""
    threads = min(max(thread_count(None) - 1, 1), _MOST_THREADS)
    ahead: deque[Future[Any]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        while start < len(content) or ahead:
            while start < len(content) and len(ahead) <= threads + 1:
                end = content.find(b"\n", start + _PIECE_BYTES) + 1 or len(content)
                ahead.append(pool.submit(scan, b"".join((memoryview(content)[start:end], b"\n", PADDING))))
                start = end
            yield ahead.popleft().result()


class _Scanner(Part):
    """Reads one piece of a file.

    A piece ends in a newline and then padding, so no loop within a line has to look for the end of the piece.
    """

    def __init__(self, piece: bytes):
        self.piece, self.text = piece, compiled_engine().table(piece)
        self.at, self.size = 0, len(piece) - len(PADDING)

    def skip_blanks(self) -> None:
        while self.text[self.at] == SPACE or self.text[self.at] == TAB:
            self.at += 1

    def skip_line(self) -> None:
        while self.text[self.at] != NEWLINE and self.text[self.at] != RETURN:
            self.at += 1

    def at_line_end(self) -> bool:
        return self.text[self.at] == NEWLINE or self.text[self.at] == RETURN


class _TripleScanner(_Scanner):
    def __init__(self, piece: bytes, letter: int):
        super().__init__(piece)
        self.letter = letter
        self.numbers = compiled_engine().column("i8")

    def scan(self) -> int:
        while self.at < self.size:
            if self.text[self.at] == self.letter:
                self.at += 1
                for _ in range(3):
                    if not self.integer():
                        return 0
            elif self.text[self.at] == LETTER_C:
                self.skip_line()
            self.skip_blanks()
            if not self.at_line_end():
                return 0
            self.at += 1
        return 1

    def integer(self) -> bool:
        if self.text[self.at] != SPACE and self.text[self.at] != TAB:
            return False
        self.skip_blanks()
        sign = 1
        if self.text[self.at] == MINUS:
            sign = -1
            self.at += 1
        start, value = self.at, 0
        while 0 <= self.text[self.at] - ZERO <= 9 and value < _ROOMY:
            value = value * 10 + self.text[self.at] - ZERO
            self.at += 1
        self.numbers.append(sign * value)
        return self.at > start


class _EdgeScanner(_Scanner):
    def __init__(self, piece: bytes, separator: str, layout: Layout):
        super().__init__(piece)
        engine = compiled_engine()
        self.separator, self.width = ord(separator), len(layout.names)
        self.source, self.target = layout.source, layout.target
        self.cost = -1 if layout.cost is None else layout.cost
        self.has_ways, self.way = layout.ways is not None, layout.ways.column if layout.ways else -1
        self.comments = engine.column("i8")
        self.ways = Mentions(self.text)
        stops = (b"\r\n \t" if separator == " " else b"\r\n" + separator.encode()) + b'"'
        self.stops = engine.table(bytes(byte in stops for byte in range(256)))
        self.mentions, self.costs = Mentions(self.text), Decimals()
        self.start = self.end = 0  # of the cell last found

    def scan(self) -> int:
        while self.at < self.size:
            self.skip_padding()
            if self.at_remark():
                self.comments.append(self.at)
                self.skip_line()
            if not self.at_line_end() and not self.edge():
                return 0
            self.at += 1
        return 1

    def at_remark(self) -> bool:
        if self.text[self.at] != HASH and self.text[self.at] != PERCENT:
            return False
        after = self.text[self.at + 1]
        return self.separator == SPACE or (after <= SPACE) | (after == HASH) | (after == PERCENT)

    def skip_padding(self) -> None:
        while self.text[self.at] == SPACE or (self.text[self.at] == TAB and self.separator != TAB):
            self.at += 1

    def edge(self) -> bool:
        tail = head = self.at, self.at
        for column in range(self.width):
            if column > 0 and self.separator != SPACE:
                if self.text[self.at] != self.separator:
                    return False
                self.at += 1
            if not self.cell():
                return False
            if column == self.cost:
                self.costs.add(self.text, self.start, self.end)
            elif column == self.source:
                tail = self.start, self.end
            elif column == self.target:
                head = self.start, self.end
            elif self.has_ways and column == self.way:
                self.ways.add(self.start, self.end)
        for start, end in (tail, head):
            if start == end:
                return False
            self.mentions.add(start, end)
        self.skip_padding()
        return self.at_line_end()

    def skip_to_stop(self) -> None:
        while not self.stops[self.text[self.at]]:
            word = word_at(self.text.address, self.at + 1)
            marks = bytes_below(word, QUOTE + 1) | bytes_below(word ^ self.separator * EACH_BYTE, 1)
            self.at += 1 + first_marked(marks)

    def cell(self) -> bool:
        self.skip_padding()
        self.start = self.at
        if self.text[self.at] == QUOTE:
            self.at += 1
            self.skip_blanks()
            self.start = self.at
            while self.text[self.at] != QUOTE:
                if self.at_line_end() or self.text[self.at] == TAB:
                    return False
                self.at += 1
            self.end = self.at
            self.at += 1
        else:
            self.skip_to_stop()
            self.end = self.at
            # Nothing, or the lone "#" that begins a remark.
            if self.separator == SPACE and self.end - self.start == int(self.text[self.start] == HASH):
                return False
        while self.end > self.start and (self.text[self.end - 1] == SPACE or self.text[self.end - 1] == TAB):
            self.end -= 1
        return self.text[self.at] != QUOTE and self.stops[self.text[self.at]] != 0
