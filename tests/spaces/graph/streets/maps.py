"""Made-up maps, and the costs on them by an expansion of the turns that shares nothing with Rumbo's."""

import math
import random
from xml.sax.saxutils import quoteattr

import networkx as nx

DEGREE = 6_371_009 * math.pi / 180  # metres


def osm_text(nodes, ways, relations=(), node_tags=None, nodes_last=False):
    """`nodes` maps ids to (x, y) in thousandths of a degree, and `ways` maps ids to (nodes, tags).

    A relation is (from, via, to, tags), where via is a node or a list of ways.
    """

    def tags(given):
        return "".join(f"<tag k={quoteattr(key)} v={quoteattr(value)}/>" for key, value in given.items())

    points = [
        f'<node id="{node}" lon="{x / 1000}" lat="{y / 1000}">{tags((node_tags or {}).get(node, {}))}</node>'
        for node, (x, y) in nodes.items()
    ]
    lines = []
    for way, (refs, given) in ways.items():
        listed = "".join(f'<nd ref="{ref}"/>' for ref in refs)
        lines.append(f'<way id="{way}">{listed}{tags({"highway": "residential", **given})}</way>')
    for number, (start, via, end, given) in enumerate(relations, 1):
        vias = [("way", way, "via") for way in via] if isinstance(via, list) else [("node", via, "via")]
        members = [("way", start, "from"), *vias, ("way", end, "to")]
        listed = "".join(f'<member type="{kind}" ref="{ref}" role="{role}"/>' for kind, ref, role in members)
        lines.append(f'<relation id="{number}">{listed}{tags({"type": "restriction", **given})}</relation>')
    return "\n".join(['<osm version="0.6">', *(lines + points if nodes_last else points + lines), "</osm>"])


def lattice_edges(side, seed, cost=lambda draw: draw.randint(1, 9)):
    """One-way edges between neighbours, of which a tenth are missing and a few are doubled."""
    draw = random.Random(seed)
    return [
        (tail, head, cost(draw))
        for tail, head in nx.grid_2d_graph(side, side).to_directed().edges
        for _ in range(draw.choices([0, 1, 2], [2, 17, 1])[0])
    ]


def costs_from(edges, start, price, memory=1):
    """The lowest cost to each node. `price(nodes)` is given the last nodes of a walk, as far back as `memory` edges."""
    leaving = {}
    for tail, head, cost in edges:
        heads = leaving.setdefault(tail, {})
        heads[head] = min(cost, heads.get(head, cost))
    walks, waiting = nx.DiGraph(), [(start,)]
    walks.add_node((start,))
    for walk in waiting:
        for head, cost in leaving.get(walk[-1], {}).items():
            extra, onward = price((*walk, head)) if len(walk) > 1 else 0, (*walk, head)[-memory - 1 :]
            if extra != math.inf:
                if onward not in walks:
                    waiting.append(onward)
                walks.add_edge(walk, onward, weight=cost + extra)
    lowest = {}
    for walk, cost in nx.single_source_dijkstra_path_length(walks, (start,)).items():
        lowest.setdefault(walk[-1], cost)
    return lowest
