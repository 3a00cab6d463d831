"""What the runs of generated programs share: a guard on their size, and the command line of a long run."""

import argparse
import contextlib
import faulthandler
import itertools
import sys
import time
from collections import Counter
from typing import NamedTuple

from tests.generated import world

MAX_STEPS, MAX_LENGTH = 5000, 200


class TooLarge(BaseException):
    """The function runs too long or makes huge values, as `for v in items: items.append(v)` does."""


@contextlib.contextmanager
def bounded(max_bits):
    """Watch generated code as Python runs it, and raise TooLarge before it gets out of hand."""
    steps = 0

    def watch(frame, event, argument):
        nonlocal steps
        if not frame.f_code.co_filename.startswith(("<cell", world.__file__)):
            return None
        steps += 1
        if steps > MAX_STEPS or any(_is_huge(value, max_bits) for value in frame.f_locals.values()):
            raise TooLarge
        return watch

    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(previous)


def _is_huge(value, max_bits):
    if isinstance(value, int):
        return value.bit_length() > max_bits
    if isinstance(value, list | tuple):
        return len(value) > MAX_LENGTH or any(_is_huge(item, max_bits) for item in value)
    return isinstance(value, str | bytes | bytearray) and len(value) > MAX_LENGTH


class Finding(NamedTuple):
    source: str
    sort: str
    details: str

    def __str__(self):
        return f"{self.sort}\n{self.source}{self.details}\n"


def main(check_seed):
    parser = argparse.ArgumentParser(
        description="Compare generated programs with Python, and shrink those that differ."
    )
    parser.add_argument("--seed", type=int, default=1000, help="the first seed")
    parser.add_argument("--seconds", type=float, default=60, help="the processor time to spend")
    options = parser.parse_args()
    faulthandler.enable()
    counts = Counter(findings=0)
    with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C ends the run early, with its counts.
        for seed in itertools.count(options.seed):
            # If machine code kills the process, this is the seed to run again.
            print(f"seed {seed}", end="\r", file=sys.stderr)
            for finding in check_seed(seed, counts):
                counts["findings"] += 1
                print(f"--- seed {seed}: {finding}", flush=True)
            if time.process_time() > options.seconds:
                break
    print(f"Python {sys.version.split()[0]}, seeds {options.seed} to {seed}, {time.process_time():.0f} s")
    for name, count in counts.most_common():
        print(f"{count:8} {name if isinstance(name, str) else ': '.join(name)}")
    sys.exit(1 if counts["findings"] else 0)
