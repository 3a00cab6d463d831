"""A damaged file gives something that can be searched, or an error that says what is wrong. Nothing else."""

import gzip
import io
import random
import re

import numpy as np
import pytest
from PIL import Image

import rumbo
from rumbo import FormatError, ProblemError
from rumbo.cli.options import Target
from rumbo.cli.targets import load
from rumbo.spaces import read_graph
from rumbo.spaces.graph.readers import dimacs
from rumbo.spaces.graph.readers.table import edge_list
from rumbo.spaces.grid import limits

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # Pillow's and NumPy's, on a damaged header


def picture(form, mode):
    saved = io.BytesIO()
    Image.fromarray(np.array([[255, 0, 255], [255, 255, 255]], np.uint8)).convert(mode).save(saved, form)
    return saved.getvalue()


def npy(cells):
    saved = io.BytesIO()
    np.save(saved, np.array(cells))
    return saved.getvalue()


NODES, CELLS = {"start": "1", "goal": "3"}, {"start": "0,0", "goal": "1,2"}
# Each file's name, its content, and the options that it is read with.
SAMPLES = {
    "edges.csv": ('from,to,cost\n1,2,3\n2,3,4.5\n"New York",3,1\n1,New York,7\n', NODES),
    "semicolons.csv": ("Roads\n\nSource;Target;Type;km\n1;2;Undirected;3,5\n2;3;Directed;4\n", NODES),
    "edges.txt": ("# roads\n1 2 3\n2 3 4\n1 4 1\n4 3 20\n", NODES),
    "edges.tsv.gz": (gzip.compress(b"1\t2\n2\t3\n", mtime=0), NODES),
    "networkx.edgelist": ("1 2 {'weight': 3}\n2 3 {'weight': 4.5, 'name': 'x'}\n", NODES),
    "roads.gr": ("c roads\np sp 3 3\na 1 2 3\na 2 3 4\na 1 3 9\n", NODES),
    "roads.co": ("c places\np aux sp co 3\nv 1 0 0\nv 2 3 0\nv 3 3 4\n", NODES),
    "roads.graphml": (
        '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        '<key id="w" for="edge" attr.name="weight"><default>1</default></key>\n'
        '<key id="x" for="node"><default>0</default></key><key id="y"><default>2</default></key>\n'
        '<graph edgedefault="undirected">\n<node id="1"><data key="x">4</data></node>\n<node id="2"/>\n'
        '<node id="3"/>\n<edge source="1" target="2"><data key="w">3</data></edge>\n'
        '<edge source="2" target="3" directed="true"/>\n</graph>\n</graphml>\n',
        NODES,
    ),
    "links.json": (
        '{"directed": false,\n"nodes": [{"id": 1, "x": 0, "y": 0},\n{"id": 2, "pos": [1, 1], "name": "b"},\n'
        '{"id": 3, "x": 2, "y": 0}],\n"links": [{"source": 1, "target": 2, "weight": 3},\n'
        '{"source": 2, "target": 3, "weight": 4.5}]}',
        NODES,
    ),
    "roads.dot": (
        'digraph G {\nnode [pos="0,0"];\nedge [weight=2];\n1 -> 2 [weight=3];\n2 -> {3 4};\n'
        'subgraph s { 4 -> 3 [weight="1.5"] }\n1 [label=<b>, pos="1,1!"]\n}\n',
        NODES,
    ),
    "exercise.toml": (
        'start = "A"\ngoal = "C"\nedges = [\n["A", "B", 3],\n["B", "C", 4.5],\n]\n'
        "[heuristic]\nA = 5\nB = 4\nC = 0\n[positions]\nA = [0, 0]\nB = [1, 1]\nC = [2, 0]\n",
        {},
    ),
    "table.toml": ("start = 1\ngoals = [3]\n[edges]\n1 = {2 = 3, 3 = 9}\n2 = [[3, 4]]\n", {}),
    "arena.map": ("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n", CELLS),
    "arena.scen": ("version 1\n0\tarena.map\t3\t2\t0\t0\t2\t1\t3\n", {"settings": ["scenario=1"]}),
    "maze.txt": ("#####\n#S#G#\n#...#\n#####\n", {}),
    "spaces.maze": ("+-+-+\n|S|G|\n|   |\n+-+-+\n", {}),
    "digits.txt": ("131\n219\n", CELLS),
    "costs.csv": ("1,inf,2.5\n3,1,1\n", CELLS),
    "symbols.grid": ("S # 2\n. 3 G\n", {}),
    "walls.npy": (npy([[False, True, False], [False, False, False]]), CELLS),
    "costs.npy": (npy([[1, 2.5, 3], [1, 1, 1]]), CELLS),
    "walls.png": (picture("PNG", "P"), CELLS),
    "walls.gif": (picture("GIF", "L"), CELLS),
    "walls.bmp": (picture("BMP", "RGB"), CELLS),
    "walls.jpg": (picture("JPEG", "L"), CELLS),
    "walls.tif": (picture("TIFF", "RGBA"), CELLS),
    "walls.pgm": ("P2\n3 2\n255\n255 0 255\n255 255 255\n", CELLS),
    "points.tsp": (
        "NAME: four\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
        "1 0 0\n2 4 3\n3 4 0\n4 0 3\nEOF\n",
        {},
    ),
    "matrix.tsp": (
        "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n"
        "3 4\n5\nDISPLAY_DATA_SECTION\n1 0 0\n2 3 0\n3 0 4\n",
        {},
    ),
    "cities.csv": ("name,lat,lon\nLima,-12.0,-77.0\nQuito,-0.2,-78.5\nCali,3.4,-76.5\n", {}),
    "bare.tsp": ("0 0\n4 3\n4 0\n0 3\n", {}),
    "oneway.csv": ('from,to,km,oneway\n,,km,\n1,2.0,"1,202.5",no\n# 1,3,2,no\n3,2,4,-1\nTotal,,7,\n', NODES),
    "tags.txt": ("1 #2 3\n#2 3 4\n% 1 3 2\n3 4 1\n", NODES),
    "ways.csv": ("u,v,cost,oneway\n1,2,3,no\n3,2,4,-1\n3,4,1,yes\n", NODES),
    "matrix.csv": ("km;1;2;3\n1;0;2,5;-\n2;2;0;4\n3;;1;0\n", NODES),
    "bare.csv": ("0,1,0,0\n0,0,2,0\n0,0,0,3\n0,0,0,0\n", {**NODES, "layout": "matrix"}),
    "lists.txt": ("1: 2(3), 4(1)\n2: 3(4)\n3:\n", NODES),
    "lists.adjlist": ("# lists\n1 2 4\n2 3\n3\n", NODES),
    "lists.json": ('{"1": {"2": 3, "4": {"weight": 1}},\n"2": [["3", 4]]}', NODES),
    "nodes.csv": ("id,name,lat,lon\n1,Lima,-12,-77\n2,Quito,0.2,-78\n3,Cali,3.4,-76\n4,Ica,-14,-75\n", NODES),
    "bare.gr": ("a 0 1 3\na 1 3 4\n", NODES),
    "roads.net": (
        '*Vertices 3\n1 "1" 0 0\n2 "2" 0 1\n3 "3" 1 1\n*Arcs\n1 2 5\n*Edgeslist\n2 3\n*Matrix\n0 0 7\n0 0 0\n0 0 0\n',
        NODES,
    ),
    "roads.tntp": (
        "<NUMBER OF LINKS> 3\n<FIRST THRU NODE> 2\n<END OF METADATA>\n~ from to length ;\n1 2 5 ;\n2 3 4 ;\n3 1 1 ;\n",
        NODES,
    ),
    "roads.gml": (
        'graph [\ndirected 1\nnode [ id 1 label "1" x 0 y 0 ]\nnode [ id 3 label "3" graphics [ x 1 y 1 ] ]\n'
        "edge [ source 1 target 3 weight 2.5 ]\n]\n",
        NODES,
    ),
    "roads.gexf": (
        '<gexf xmlns="http://www.gexf.net/1.2draft">\n<graph><nodes><node id="1" label="a"/>\n<node id="3"/></nodes>\n'
        '<edges><edge source="1" target="3" weight="2"/></edges>\n</graph></gexf>\n',
        NODES,
    ),
    "yed.graphml": (
        '<graphml xmlns:y="http://www.yworks.com/xml/graphml"><graph>\n'
        '<node id="a"><y:NodeLabel>1</y:NodeLabel></node>\n'
        '<edge source="3" target="a">\n<y:Arrows source="delta"/>\n<y:EdgeLabel>2,5</y:EdgeLabel>\n'
        "</edge></graph></graphml>",
        NODES,
    ),
    "named.csv": (",0,1,2\n0,1,2,3\n1,4,5,6\n", CELLS),
    "costs.asc": ("ncols 3\nnrows 2\nNODATA_value -1\n1 -1 2.5\n3 1 1\n", CELLS),
    "costs.tif": (picture("TIFF", "F"), {**CELLS, "settings": ["0=inf"]}),
    "ways.atsp": (
        "TYPE: ATSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
        "EDGE_WEIGHT_SECTION\n0 1 9\n9 0 2\n3 9 0\n",
        {},
    ),
    "chart.tsp": (",A,B,C\nA,,,\nB,1,,\nC,3,2.5,\n", {}),
    "level.xsb": ("; one\n6#\n#@$ .#\n2(3#)\n", {}),
    "rush.txt": ("01 ooooooooooooAAoooooooooooooooooooooo 5\n", {}),
    "game.tree": ('max(a: min(6, 8), # left\n"b": 4.5, c: [1, -2])\n', {}),
    "game.json": ('{"left": [3, 12], "right": [[2, 4], 6]}', {}),
    "parts.json": (
        '{"start": "P", "is_solved": ["B", 7], "heuristic": {"P": 1, "A": 1}, "combine": "max",\n'
        '"options": {"P": [["split", 1, ["A", "B"]]], "A": [{"action": "do", "cost": 2.5, "parts": [7]}]}}',
        {},
    ),
    "parts.toml": (
        'start = "P"\nis_solved = ["B"]\n[options]\nP = [["split", 1, ["A", "B"]]]\n'
        'A = [{action = "do", cost = 2, parts = ["B"]}]\n[heuristic]\nA = 1\n',
        {},
    ),
}
NEEDS = {"roads.co": "roads.gr", "arena.scen": "arena.map", "nodes.csv": "edges.txt"}

ODD_NUMBERS = [
    *b"0 -1 -0.0 1.5 1e-320 1e99 1e308 1e999 inf -inf nan NaN Infinity 1_0 0x1 1,5 2147483648".split(),
    *(b"9" * digits for digits in (16, 18, 19, 40, 400, 5000)),
    *(word.encode() for word in ("²", "٣", "−1")),
]
ODD_WORDS = [
    *(bytes([byte]) for byte in b"\0\t\n\r\x0b\x0c\x1c \"'#%,;|:.=-\\[](){}<>\xff"),
    b" # x",
    *(word.encode() for word in "\ufeff\xa0\x85\u2028éİ"),
    *rb'"" [] {} [[]] [1,2] {"a":1} {a=1} true null None 1979-05-27 "\ud800" "\u0000" &#0; \N'.split(),
    b"",
    b"[" * 600 + b"1" + b"]" * 600,
    b"[" * 3000,
    b"x" * 140_000,
    *(
        b"x" * (run != b"9") + run * 50_000 + b"x" for run in (b" ", b"\n", b"9")
    ),  # slow for a careless pattern
]


def mutated(content, chance):
    for _ in range(chance.choice((1, 1, 2, 4))):
        at = chance.randrange(len(content) + 1)
        pattern, words = chance.choice(
            [
                (rb"[\d.]+", ODD_NUMBERS),
                (rb'"\w*"|\w+|\[[^][]*\]', ODD_WORDS + ODD_NUMBERS),
                (rb"\w+", re.findall(rb"\w+", content)),
                (rb"(?m)^.*\n", [b"", *content.splitlines(keepends=True)]),
                (rb"(?m)^", content.splitlines(keepends=True)),
                (rb"(?s).", [bytes([chance.randrange(256)])]),
                (rb"", ODD_WORDS),
                (rb"(?s).+", [b""]),
            ]
        )
        if found := re.compile(pattern).search(content, at):
            content = content[: found.start()] + chance.choice(words or [b""]) + content[found.end() :]
    return content


def sample(name):
    content = SAMPLES[name][0]
    return content.encode() if isinstance(content, str) else content


def target_for(name, content, folder):
    if name in NEEDS:
        (folder / NEEDS[name]).write_bytes(sample(NEEDS[name]))
    (folder / name).write_bytes(content)
    if name == "nodes.csv":
        return Target(str(folder / NEEDS[name]), nodes=str(folder / name), **NODES)
    return Target(str(folder / name.replace(".co", ".gr")), **SAMPLES[name][1])


def solved(subject):
    if isinstance(subject, rumbo.Game):
        return rumbo.best_move(subject)
    solve = rumbo.plan if isinstance(subject, rumbo.AndOr) else rumbo.search
    return solve(subject, max_expansions=100)


def try_file(target):
    """Whether it was read. If so, it has been searched too."""
    try:
        subject = load(target).subject
    except (FormatError, ProblemError):
        return False
    return bool(str(solved(subject)))


def edges_or_fault(path):
    try:
        graph = read_graph(path)
    except FormatError as error:
        return str(error)
    return list(graph.nodes), list(graph.edges()), graph.positions and dict(graph.positions)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_searched_or_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 10_000)  # a damaged picture may well be a huge one
    content, chance = sample(name), random.Random(name)
    assert try_file(target_for(name, content, tmp_path))
    read = [try_file(target_for(name, mutated(content, chance), tmp_path)) for _ in range(60)]
    assert not all(read)


@pytest.mark.parametrize("name", ["parts.json", "parts.toml"])
@pytest.mark.parametrize("digits", [400, 5000])
def test_a_cost_past_all_floats_is_refused(name, digits, tmp_path):
    content = sample(name).replace(b'"split", 1', b'"split", ' + b"9" * digits)
    with pytest.raises(FormatError, match="above 1e"):
        load(target_for(name, content, tmp_path))


def test_numbered_links_are_no_game_tree(tmp_path):
    (tmp_path / "a.json").write_text('[{"source": 1, "target": 2}]')
    with pytest.raises(ProblemError, match="give --start and --goal"):
        load(Target(str(tmp_path / "a.json")))


@pytest.mark.parametrize(
    "name", ["edges.csv", "edges.txt", "ways.csv", "tags.txt", "roads.gr", "roads.co", "bare.gr"]
)
def test_the_scanners_for_large_files_agree_with_the_plain_readers(name, tmp_path, monkeypatch):
    chance = random.Random(name)
    for _ in range(60):
        path = target_for(name, mutated(sample(name), chance), tmp_path).name
        plain = edges_or_fault(path)
        with monkeypatch.context() as patch:
            for reader in (dimacs, edge_list):
                patch.setattr(reader, "COMPILED_BYTES", 0)
            assert edges_or_fault(path) == plain
