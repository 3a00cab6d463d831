"""Files: from a file on disk to a graph, a grid or an answer, beside pandas and pyarrow.

The peers are `pip install pandas pyarrow`. They only read the table and number its names, and build no graph.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Job, command, timed
from rumbo import search
from rumbo.spaces import read_graph, read_grid, read_tsp


def write_edges(folder, kind, count, ending=".csv"):
    random = np.random.default_rng(1)
    ends = random.integers(0, max(count // 4, 2), (2, count)).astype(str)
    if kind == "words":
        ends = np.char.add("station_", ends)
    costs = random.uniform(1, 1000, count) if kind == "floats" else random.integers(1, 1000, count)
    columns = {"source": ends[0].tolist(), "target": ends[1].tolist(), "weight": costs.tolist()}
    if kind == "one-way":
        columns["oneway"] = ["yes"] * count
    path, rows = Path(folder, "edges" + ending), [list(columns), *zip(*columns.values(), strict=True)]
    if ending == ".parquet":
        import pyarrow.parquet

        pyarrow.parquet.write_table(pyarrow.table(columns), path)
    elif ending == ".xlsx":
        import openpyxl

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        book.save(path)
    else:
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def rumbo(path):
    return len(read_graph(path))


def arrow(path):
    import pyarrow.csv
    import pyarrow.parquet

    if path.suffix == ".parquet":
        table = pyarrow.parquet.read_table(path)
    else:
        names = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(("source", "target"), "string"))
        table = pyarrow.csv.read_csv(path, convert_options=names)
    ends = pyarrow.chunked_array(table["source"].chunks + table["target"].chunks)
    return len(ends.dictionary_encode().chunks[-1].dictionary)


def pandas(path):
    import pandas as pd

    table = {".csv": pd.read_csv, ".xlsx": pd.read_excel, ".parquet": pd.read_parquet}[path.suffix](path)
    return len(pd.factorize(pd.concat([table["source"], table["target"]]))[1])


def loading(reader, kind, count, ending):
    with tempfile.TemporaryDirectory() as folder:
        return timed(partial(reader, write_edges(folder, kind, count, ending)), 3)


def solving(count, ending):
    with tempfile.TemporaryDirectory() as folder:
        path = write_edges(folder, "integers", count, ending)
        return command("python", "-m", "rumbo", "solve", path, "--start", 0, "--goal", 1, "--undirected")


def square(read, side):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "square.csv")
        np.savetxt(path, np.random.default_rng(1).integers(1, 100, (side, side)), "%d", ",")
        return timed(lambda: read(path) is None, 2)


def one_way_tour(count):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "distances.csv")
        np.savetxt(path, np.random.default_rng(1).integers(1, 1000, (count, count)), "%d", ",")
        return timed(lambda: search(read_tsp(path, layout="matrix")).cost, 2)


def jobs():
    readers = {"rumbo": rumbo, "pyarrow": arrow, "pandas": pandas}
    tables = [(kind, 1_000_000, ".csv") for kind in ("integers", "floats", "words", "one-way")]
    for kind, count, ending in [*tables, ("words", 1_000_000, ".parquet"), ("words", 10_000, ".xlsx")]:
        entries = {name: partial(loading, reader, kind, count, ending) for name, reader in readers.items()}
        if ending == ".xlsx":
            del entries["pyarrow"]
        yield Job(f"load {count:,} edges from {ending}: {kind}", entries)
    for count, ending in ((15, ".csv"), (15, ".xlsx"), (1_000_000, ".csv")):
        yield Job(f"command: {count:,} edges in {ending}", {"rumbo": partial(solving, count, ending)})
    yield Job("load a grid of 1,000 by 1,000 costs", {"rumbo": partial(square, read_grid, 1000)})
    matrix = partial(read_graph, layout="matrix")
    yield Job("load a matrix of 1,000 nodes", {"rumbo": partial(square, matrix, 1000)})
    yield Job("prove an asymmetric tour of 100 cities", {"rumbo": partial(one_way_tour, 100)})
