"""The inputs of the benchmarks: public data if its folder is named, and made-up stand-ins if not.

A stand-in has the name and the format of the public file, and about its size. The named folder holds:

    data/tiles/korf100.tsv, korf24.tsv   Korf's boards: a header, then number, tiles and length, with tabs between
    data/roads/                          NY.gr.gz, NY.co.gz and rome99.gr of the 9th DIMACS Challenge; piedmont.graphml
    data/grids/                          Moving AI's NAME.map and NAME.map.scen
    data/tsp/                            TSPLIB's NAME.tsp
    data/connect4/                       Pascal Pons's Test_L1_R1 to Test_L3_R1
    data/graphs/                         europe_transport.csv and unix.gv
    yardsticks/                          plain.py and tiles.c, which have no stand-ins

A row whose file is missing from that folder is skipped.
"""

import subprocess
import sys
import zlib
from pathlib import Path

from benchmarks.harness import IS_PUBLIC, SHARED

_HERE = Path(__file__).parent
# The folder is named after the code that fills it, so a change to that code never meets old files.
_VERSION = zlib.crc32((_HERE / "made_up.py").read_bytes() + (_HERE / "tours.py").read_bytes())
_STAND_INS = _HERE.parents[1] / "build" / f"inputs-{_VERSION:08x}"


def make_stand_ins():
    """Writes them once. Another process does it, since a child's peak memory counts from its parent's."""
    if not IS_PUBLIC and not _STAND_INS.exists():
        subprocess.run(
            [sys.executable, "-m", "benchmarks.inputs.made_up", _STAND_INS], check=True, cwd=_HERE.parents[1]
        )


def data_file(name):
    """The path of a public file, such as "roads/NY.gr.gz", or of its stand-in."""
    if IS_PUBLIC:
        return SHARED / "data" / name
    make_stand_ins()
    return _STAND_INS / name


def yardstick(name):
    if not IS_PUBLIC:
        raise FileNotFoundError(f"{name} is not part of Rumbo; name the folder that has it with --data")
    return SHARED / "yardsticks" / name


def either(public, made_up):
    """The one of two choices, such as of nodes or boards, that suits the inputs in use."""
    return public if IS_PUBLIC else made_up


def called(name):
    """How a job names a public input, so that nobody takes a made-up figure for a published one."""
    return either(name, f"[a stand-in for {name}]")


def boards(name):
    """The tiles of each board of "korf100" or "korf24", by number, and its length if that is published."""
    rows = [line.split("\t") for line in data_file(f"tiles/{name}.tsv").read_text().splitlines()[1:]]
    return {
        int(number): (tuple(map(int, tiles.split())), int(length) if length else None)
        for number, tiles, length in rows
    }
