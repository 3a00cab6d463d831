"""The one table of endings, and the signatures of the files that are no text."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from rumbo.core.errors import FormatError


class Format(NamedTuple):
    name: str
    """What it is, as in "this is a DIMACS file"."""
    kinds: tuple[str, ...] = ()
    """What it can describe. Each kind has a module in `cli/readers`. With none, Rumbo does not read it."""
    reader: str = ""
    """The module that reads it, in the `readers` package of its space."""
    advice: str = ""
    """What to do with a file that Rumbo does not read."""


_IN_A_TABLE = ("graph", "grid", "tour")
TEXT = Format("plain text", (*_IN_A_TABLE, "game", "sokoban", "rush_hour"), "table")
WORKBOOK = Format("an Excel workbook", _IN_A_TABLE, "table")
PARQUET = Format("a Parquet table", _IN_A_TABLE, "table")
_AS_A_TABLE = "export its table as CSV"
_UNPACK = "unpack it first"

# Each key lists endings, which .gz may follow. A file with any other ending is TEXT.
_FORMATS = {
    ".csv .tsv": Format("a table", _IN_A_TABLE, "table"),
    ".xlsx .xlsm": WORKBOOK,
    ".parquet .pq": PARQUET,
    ".edgelist .edges .adjlist": Format("a list of edges", ("graph",), "table"),
    ".gr": Format("a DIMACS file", ("graph",), "dimacs"),
    ".graphml .xml": Format("a GraphML file", ("graph",), "graphml"),
    ".dot .gv": Format("a DOT file", ("graph",), "dot"),
    ".gml": Format("a GML file", ("graph",), "interchange"),
    ".gexf": Format("a GEXF file", ("graph",), "interchange"),
    ".net .pajek .paj": Format("a Pajek file", ("graph",), "pajek"),
    ".tntp": Format("a TNTP file", ("graph",), "tntp"),
    ".json": Format("a JSON file", ("graph", "andor", "game"), "node_link"),
    ".toml": Format("a TOML file", ("graph", "andor"), "exercise"),
    ".osm .osm.bz2 .osm.pbf .pbf": Format("an OpenStreetMap file", ("graph",), "osm"),
    ".geojson": Format("a GeoJSON file", ("graph",), "geojson"),
    ".rumbo": Format("a graph that Rumbo saved", ("graph",), "saved"),
    ".map .maze .grid": Format("a map in text", ("grid",), "table"),
    ".scen": Format("a list of scenarios", ("grid",), "scenarios"),
    ".asc": Format("an Esri ASCII raster", ("grid",), "table"),
    ".npy": Format("a NumPy array", ("grid",), "npy"),
    ".png .bmp .gif .jpg .jpeg .pbm .pgm .ppm .tif .tiff": Format("a picture", ("grid",), "pictures"),
    ".tsp .atsp": Format("a TSPLIB file", ("tour",), "table"),
    ".xsb .sok": Format("a file of Sokoban levels", ("sokoban",), "table"),
    ".pddl": Format("a PDDL file", ("pddl",)),
    ".tree": Format("a game tree", ("game",)),
    # The rest are only named.
    ".co": Format("a DIMACS file of coordinates", advice="give the .gr file beside it"),
    ".xls .xlsb .ods .numbers": Format("a spreadsheet", advice="save it as .xlsx or as CSV"),
    ".mtx": Format("a Matrix Market file", advice="read it with scipy.io.mmread, and use Graph.from_scipy"),
    ".npz": Format("an archive of NumPy arrays", advice="load it, and use Graph.from_scipy or Grid"),
    ".mat": Format("a MATLAB file", advice="read it with scipy.io.loadmat, and use Graph.from_scipy or Grid"),
    ".g6 .s6": Format("a graph6 file", advice="read it with NetworkX, and use Graph.from_networkx"),
    ".tgf": Format("a Trivial Graph Format file", advice="export the graph as GraphML"),
    ".metis": Format("a METIS file", advice="write one edge on each line of a .txt file"),
    ".gephi": Format("a Gephi project", advice="export the graph as GEXF"),
    ".shp .dbf .shx": Format("part of a shapefile", advice="export the layer as GeoJSON"),
    ".gpkg": Format("a GeoPackage", advice="export the layer as GeoJSON"),
    ".kml .kmz .gpx": Format("a KML or GPX map", advice="export it as GeoJSON"),
    ".feather .arrow": Format("an Arrow table", advice="save it as Parquet"),
    ".db .sqlite .sqlite3": Format("a database", advice=_AS_A_TABLE),
    ".h5 .hdf5 .nc": Format("an HDF5 or NetCDF file", advice="save its array as .npy"),
    ".pkl .pickle .gpickle": Format("a pickle", advice="if you trust it, load it in a .py file"),
    ".yaml .yml": Format("a YAML file", advice="write it as JSON or TOML"),
    ".jsonl .ndjson": Format("a JSON Lines file", advice="write it as one JSON list, or as CSV"),
    ".pdf .doc .docx .odt .rtf .html .htm": Format("a document", advice="copy its table into a CSV file"),
    ".svg .webp .heic": Format("a picture in SVG, WebP or HEIC", advice="save it as PNG"),
    ".zip .tar .tgz .7z .rar .bz2 .xz .zst": Format("an archive", advice=_UNPACK),
    ".vrp": Format("a vehicle routing problem", advice="a single round trip needs a .tsp file"),
    ".slc": Format("a Sokoban collection in XML", advice="export it as .xsb or .sok"),
}
ENDINGS = {ending: form for endings, form in _FORMATS.items() for ending in endings.split()}

_SIGNATURES = {
    b"PK\x03\x04": "a zip archive, as a workbook is: name it .xlsx, or unpack it",
    b"PAR1": "a Parquet table: name it .parquet",
    b"\x1f\x8b": "packed with gzip: end its name with .gz",
    b"BZh91AY": f"packed with bzip2: {_UNPACK}",
    b"\xfd7zXZ": f"packed with xz: {_UNPACK}",
    b"\x28\xb5\x2f\xfd": f"packed with Zstandard: {_UNPACK}",
    b"7z\xbc\xaf": f"a 7-Zip archive: {_UNPACK}",
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file: save it as .xlsx or as CSV",
    b"SQLite format 3": f"a SQLite database or a GeoPackage: {_AS_A_TABLE}",
    b"ARROW1": "an Arrow table: save it as Parquet",
    b"\x89HDF": "an HDF5 file: save its array as .npy",
    b"\x93NUMPY": "a NumPy array: name it .npy",
    b"\x89PNG": "a picture: name it .png",
    b"\xff\xd8\xff": "a picture: name it .jpg",
    b"II*\0": "a picture or a raster: name it .tif",
    b"MM\0*": "a picture or a raster: name it .tif",
    b"%PDF-": "a PDF document: copy its table into a CSV file",
    b"\0\0\x27\x0a": "part of a shapefile: export the layer as GeoJSON",
    b"\x80\x04\x95": "a pickle: if you trust it, load it in a .py file",
    b"\x80\x05\x95": "a pickle: if you trust it, load it in a .py file",
    b"version https://git-lfs": "only a Git LFS pointer: fetch the data with `git lfs pull`",
}


def ending_of(path: str | PathLike[str]) -> str:
    """The ending that tells a file's format, in lower case: ".gr" for "NY.GR.gz".

    It has two parts where the table lists them together.
    """
    parts = Path(Path(path).name.lower().removesuffix(".gz")).suffixes
    double = "".join(parts[-2:])
    return double if double in ENDINGS else "".join(parts[-1:])


def format_of(path: str | PathLike[str], kind: str | None = None) -> Format:
    """The format that the file's ending tells. One that is not read, or is not of this kind, is an error."""
    form = ENDINGS.get(ending_of(path), TEXT)
    if not form.kinds:
        raise FormatError(f"this is {form.name}, which Rumbo does not read: {form.advice}", path)
    # A table is a table whatever its ending suggests, so a caller that knows the kind may read it.
    if kind is not None and kind not in form.kinds and form.reader != "table":
        raise FormatError(f"this is {form.name}, which holds no {kind}", path)
    return form


def refuse_binary(content: bytes, path: str | PathLike[str] | None) -> None:
    """Raise an error that says what the content is, if it begins as a known format that is no text."""
    for signature, what in _SIGNATURES.items():
        if content.startswith(signature):
            raise FormatError(f"this is {what}", path)
