"""GraphML, as NetworkX, OSMnx, Gephi, yEd and TinkerPop write it."""

import re
from typing import Any
from xml.parsers import expat

from rumbo.core.errors import FormatError, brief
from rumbo.files.text import FilePath, decode, read_bytes
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.storage.edges import Edges
from rumbo.spaces.graph.storage.records import Records, edge_complaint

MOST_DEPTH = 1000
_SPARE_DEFAULTS = 2_000_000  # values copied to nodes and edges, beyond one for each byte of the file
_CHARACTERS_A_VALUE = 100
_LONGEST_NAMESPACE = 1000

_YED = "http://www.yworks.com/xml/graphml "
_DIRECTED = {"directed": True, "true": True, "1": True, "undirected": False, "false": False, "0": False}


def read(path: FilePath, options: Options) -> Edges:
    document = _Document(path)
    content = read_bytes(path)
    document.parse(content if options.encoding is None else decode(content, path, options.encoding))
    records, lines, one_way = document.records, document.lines, document.one_way
    if options.directed is None and any(one_way):
        for edge in [edge for edge, directed in enumerate(one_way) if not directed]:
            records.add(records.heads[edge], records.tails[edge], records.attributes[edge])
            lines.append(lines[edge])
    complain = edge_complaint(records.tails, records.heads, path, lines.__getitem__)
    edges = records.edges(records.cost_attribute(options.weight), complain)
    edges.directed = any(one_way) if one_way else document.directed[0]
    edges.direction_is_assumed = edges.directed and not document.states_direction
    if document.follows_arrows:
        edges.notes.append("directions as the arrows are drawn")
    if not edges.directed and any("oneway" in edge for edge in records.attributes):
        edges.notes.append("the attribute 'oneway' is not followed")
    return edges


class _Document:
    def __init__(self, path: FilePath):
        self.path = path
        self.records = Records()
        self.lines: list[int] = []
        self.one_way: list[bool] = []
        self.directed = [True]  # the default of the whole file, and then of each open graph
        self.namespace = ""
        self.keys: dict[str, str] = {}  # the attribute that each key stands for
        self.key: dict[str, str] = {}  # the key being declared
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.owners: list[dict[str, str]] = []  # the attributes of the open graphs, nodes and edges
        self.field = ""
        self.text: list[str] = []
        self.graphs = self.depth = 0
        self.in_label = self.follows_arrows = self.states_direction = False
        self.defaults_left = _SPARE_DEFAULTS
        self.default_sizes = dict.fromkeys(self.defaults, 0)
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self.open_root
        self.parser.EndElementHandler = self.close
        self.parser.CharacterDataHandler = self.text.append
        self.parser.EntityDeclHandler = self.refuse_entity
        self.parser.AttlistDeclHandler = self.refuse_default
        self.parser.StartNamespaceDeclHandler = self.check_namespace

    def parse(self, content: bytes | str) -> None:
        self.defaults_left += len(content)
        try:
            self.parser.Parse(content, True)
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            if isinstance(content, bytes) and not re.match(
                rb"\xff\xfe|\xfe\xff|<\?xml[^>]*(ISO|iso|indows)", content
            ):
                decode(content, self.path)  # which says so if the fault is one of encoding
            raise FormatError(
                f"the XML is malformed or cut short: {reason}", self.path, error.lineno
            ) from None
        except KeyError as error:
            raise self.error(f"this element lacks the attribute {error}") from None
        except FormatError:
            raise
        except (LookupError, ValueError) as error:
            raise self.error(f"{error}: name the encoding with --encoding (encoding=)") from None

    def error(self, message: str) -> FormatError:
        return FormatError(message, self.path, self.parser.CurrentLineNumber)

    def refuse_entity(self, name: str, *_: Any) -> None:
        raise self.error(f"the file declares the XML entity {brief(name)}, and entities are not expanded")

    def refuse_default(self, element: str, attribute: str, kind: str, default: str | None, *_: Any) -> None:
        if default is not None:
            raise self.error(
                f"the DOCTYPE gives {brief(attribute)} a default, and such defaults are not expanded"
            )

    def check_namespace(self, prefix: str | None, name: str | None) -> None:
        if len(name or "") > _LONGEST_NAMESPACE:  # the parser puts it in front of every tag
            raise self.error(f"a namespace is longer than the limit of {_LONGEST_NAMESPACE:,} characters")

    def open_root(self, tag: str, given: dict[str, str]) -> None:
        self.namespace, _, name = tag.rpartition(" ")
        if name != "graphml":
            raise self.error(f"this is not GraphML: it begins with {brief(name)}")
        self.parser.StartElementHandler = self.open

    def own_name(self, tag: str) -> str:
        """The tag without its namespace, or "" for an element that another program added in its own."""
        namespace, _, name = tag.rpartition(" ")
        return name if namespace in (self.namespace, "") else ""

    def open(self, tag: str, given: dict[str, str]) -> None:
        self.end_label()
        self.text.clear()
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise self.error(f"elements nest more than {MOST_DEPTH:,} deep, which is the limit")
        match self.own_name(tag):
            case "data":
                self.field = self.keys.get(given["key"], given["key"])
            case "edge":
                self.owners.append(self.with_defaults("edge"))
                self.records.add(given["source"], given["target"], self.owners[-1])
                self.lines.append(self.parser.CurrentLineNumber)
                self.one_way.append(self.is_directed(given.get("directed")))
            case "node":
                self.owners.append(self.with_defaults("node"))
                self.records.nodes[given["id"]] = self.owners[-1]
            case "key":
                self.key = given
                self.keys[given["id"]] = given.get("attr.name", given["id"])
            case "graph":
                self.directed.append(self.is_directed(given.get("edgedefault")))
                if not self.owners:
                    self.graphs += 1
                    self.directed[0] = self.directed[-1]
                if self.graphs > 1:
                    raise self.error("the file holds a second graph; keep one graph a file")
                self.owners.append({})
            case "hyperedge":
                raise self.error("a hyperedge has no meaning as a step of a path")
            case "" if tag.startswith(_YED) and self.owners:
                self.open_drawing(tag.rpartition(" ")[2], given)

    def open_drawing(self, name: str, given: dict[str, str]) -> None:
        """yEd keeps what its user typed and drew only in its own elements. Its graphs all claim to be directed."""
        self.in_label = name in ("NodeLabel", "EdgeLabel")
        if name == "Arrows" and self.one_way and self.owners[-1] is self.records.attributes[-1]:
            at_source, at_target = (given.get(end, "none") != "none" for end in ("source", "target"))
            if at_source and not at_target:
                records = self.records
                records.tails[-1], records.heads[-1] = records.heads[-1], records.tails[-1]
            self.one_way[-1] = self.one_way[-1] and at_source != at_target
            self.follows_arrows = self.follows_arrows or at_source or not at_target

    def end_label(self) -> None:
        """A label's text stands before the elements inside it."""
        if self.in_label and (label := " ".join("".join(self.text).split())):
            self.owners[-1].setdefault("label", label)
            self.text.clear()
        self.in_label = False

    def with_defaults(self, kind: str) -> dict[str, str]:
        self.defaults_left -= self.default_sizes[kind]
        if self.defaults_left < 0:
            raise self.error(
                "the keys' defaults, copied to every node and edge, pass the limit for so small a file"
            )
        return dict(self.defaults[kind])

    def is_directed(self, word: str | None) -> bool:
        self.states_direction = self.states_direction or bool(word)
        directed = _DIRECTED.get(word.strip().lower()) if word else self.directed[-1]
        if directed is None:
            raise self.error(f"{brief(word)} says neither directed nor undirected")
        return directed

    def close(self, tag: str) -> None:
        self.end_label()
        self.depth -= 1
        match self.own_name(tag):
            case "data" if self.owners:
                self.owners[-1][self.field] = "".join(self.text).strip()
            case "edge" | "node":
                self.owners.pop()
            case "graph":
                self.owners.pop()
                self.directed.pop()
            case "default" if self.key:
                for kind, defaults in self.defaults.items():
                    if self.key.get("for", "all") in (kind, "all"):
                        name, value = self.keys[self.key["id"]], "".join(self.text).strip()
                        defaults[name] = value
                        self.default_sizes[kind] += 1 + (len(name) + len(value)) // _CHARACTERS_A_VALUE
