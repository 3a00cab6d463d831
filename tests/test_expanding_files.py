"""A small file that stands for something huge is refused before it is built, and real files are not."""

import gzip
import json
import random
import tracemalloc

import networkx as nx
import pytest
from PIL import Image

from rumbo import FormatError
from rumbo.cli.options import Target
from rumbo.cli.targets import load
from rumbo.spaces import read_graph, read_grid


def names(prefix, count, between=" "):
    return between.join(f"{prefix}{number}" for number in range(count))


def saved(folder, name, text):
    (folder / name).write_bytes(gzip.compress(text.encode(), 6) if name.endswith(".gz") else text.encode())
    return folder / name


LONG = "x" * 100_000
KEYS = "".join(f'<key id="{number}"><default>1</default></key>' for number in range(3000))
NOISE = random.Random(0).randbytes(100_000).hex()
FILES = {
    "lists.json.gz": lambda: "[" + "[]," * 2_000_000,
    "padded.json.gz": lambda: f'["{NOISE}",' + "[]," * 2_000_000,
    "tags.graphml.gz": lambda: "<graphml>" + "<a>" * 2_000_000,
    "blank.csv.gz": lambda: "\n" * 2_000_000,
    "cells.tsv.gz": lambda: "a\tb\n" + "\t" * 2_000_000,
    "arcs.gr.gz": lambda: "p sp 2 500000\n" + "a 1 2 1\n" * 500_000,
    "weights.tsp.gz": lambda: "DIMENSION: 5\nEDGE_WEIGHT_SECTION\n" + "10 " * 2_000_000,
    "leaves.tree.gz": lambda: "[" + "1," * 2_000_000,
    "costs.maze.gz": lambda: ("5" * 6000 + "\n") * 6000,
    "open.tree": lambda: "[" * 500_000,
    "tags.graphml": lambda: "<graphml>" + "<a>" * 2000,
    "defaults.graphml": lambda: f"<graphml>{KEYS}<graph>" + '<node id="a"/>' * 20_000,
    "namespace.graphml": lambda: f'<graphml xmlns:a="{LONG}">' + "<a:b/>" * 20_000,
    "key.toml": lambda: "a." * 5000 + "a = 1",
    "options.toml": lambda: "x = {" + '"options".' * 5000 + "a = 1}",
    "dictionary.edges": lambda: "a b {'w': [" + "1," * 100_000 + "]}",
    "sets.dot": lambda: f"digraph {{ {{{names('a', 2000)}}} -> {{{names('b', 2000)}}} }}",
    "lists.dot": lambda: f"graph {{ {names('a', 2000, ':n,')} -- /* */ {names('-', 2000, ',')} }}",
    "again.dot": lambda: (
        f"digraph {{ subgraph s {{{names('a', 2000)}}} subgraph s {{}} -> subgraph <s> {{}} }}"
    ),
    "later.dot": lambda: f"digraph {{ subgraph s {{}} -> subgraph s {{{names('a', 2000)}}} }}",
    "nested.dot": lambda: "digraph " + "{" * 90 + names("a", 50_000) + "}" * 90,
    "attributes.dot": lambda: f"digraph {{ {names('a', 9000, '->')}; edge [{names('k', 900, '=1 ')}=1] }}",
    "default.dot": lambda: f'digraph {{ edge [label="{LONG}"] {names("a", 9000, "->")} }}',
    "label.dot": lambda: f'digraph {{ {names("a", 9000, "->")} [label="{LONG}"] }}',
    "name.dot": lambda: f"digraph {{ {LONG} -> {{{names('a', 9000)}}} }}",
}


@pytest.mark.parametrize("name", FILES)
def test_it_is_refused_in_little_memory(tmp_path, name):
    path = saved(tmp_path, name, FILES[name]())
    assert path.stat().st_size < 1_000_000
    tracemalloc.start()
    try:
        with pytest.raises(FormatError, match="limit"):
            load(Target(str(path)))
        assert tracemalloc.get_traced_memory()[1] < 150e6
    finally:
        tracemalloc.stop()


def test_a_blank_picture_in_colour(tmp_path):
    # Only the header is read, so the pixels need not be there.
    (tmp_path / "a.ppm").write_bytes(b"P6 11000 11000 255\n")
    with pytest.raises(FormatError, match="past the limit for so small a file"):
        read_grid(tmp_path / "a.ppm")


def test_a_picture_of_several_bands_keeps_its_walls(tmp_path):
    walls = {(0, 0), (1023, 5), (1024, 1023), (1099, 7)}
    picture = Image.new("RGBA", (1024, 1100), (0, 0, 0, 0))
    for row, column in walls:
        picture.putpixel((column, row), (0, 0, 0, 255))
    picture.save(tmp_path / "a.png")
    assert set(zip(*read_grid(tmp_path / "a.png").walls.nonzero(), strict=True)) == walls


def test_very_regular_files_of_real_size_are_read(tmp_path):
    graph = nx.complete_graph(250)
    nx.set_edge_attributes(graph, 1, "weight")
    text = json.dumps(nx.node_link_data(graph, edges="links"), indent="\t")
    assert read_graph(saved(tmp_path, "a.json.gz", text)).edge_count == 31_125
    assert read_grid(saved(tmp_path, "a.maze.gz", ("." * 4096 + "\n") * 4096)).shape == (4096, 4096)


def test_marks_in_dot_strings_and_comments_make_no_edges(tmp_path):
    sets = f"{{{names('a', 700)}}} -> {{{names('b', 700)}}}"
    text = (
        f'digraph {{ // {sets}\n /* {sets} */ {{a b}} -> {{c d}} [label="\\" {sets}", xlabel=<<b>{{</b>>] }}'
    )
    assert read_graph(saved(tmp_path, "a.dot", text)).edge_count == 4
