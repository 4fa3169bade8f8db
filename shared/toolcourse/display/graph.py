"""A LangGraph graph as a picture, drawn here: LangGraph's own PNG comes from a web service."""

from typing import Any

from toolcourse.display.lettering import caption
from toolcourse.display.view import BLUE, GREY, INK, NotebookView, canvas, picture

START, END = "__start__", "__end__"
Edge = tuple[str, str]


def graph_view(graph: Any) -> NotebookView:
    edges = {(edge.source, edge.target): edge.conditional for edge in graph.edges}
    places = _places(list(graph.nodes), sorted(edges))
    depth = max(y for _x, y in places.values())
    axes = canvas(0.7 + 0.68 * depth)
    axes.set(xlim=(-1, 1), ylim=(depth + 0.45, -0.45))
    axes.axis("off")
    boxes = {}
    for node, (x, y) in places.items():
        face, edge = ("#edf2f7", GREY) if node in (START, END) else ("#ebf4ff", BLUE)
        box = {"boxstyle": "round,pad=0.45", "facecolor": face, "edgecolor": edge}
        boxes[node] = axes.text(x, y, _name(node), ha="center", va="center", color=INK, bbox=box)
    for (source, target), conditional in edges.items():
        (from_x, from_y), (to_x, to_y) = places[source], places[target]
        step = to_y - from_y
        in_the_way = from_x == to_x and any(
            x == to_x and from_y < y < to_y for x, y in places.values()
        )
        straight = step > 0 and not in_the_way and (target, source) not in edges
        style = {
            "arrowstyle": "-|>",
            "color": INK,
            "linestyle": (0, (3, 2)) if conditional else "-",
            "connectionstyle": f"arc3,rad={0 if straight else 0.35 if abs(step) == 1 else 0.65}",
            "patchA": boxes[source].get_bbox_patch(),
            "patchB": boxes[target].get_bbox_patch(),
        }
        axes.annotate("", places[target], places[source], arrowprops=style, zorder=4)
    if any(edges.values()):
        key = caption("dashed: chosen at run time")
        axes.text(1, depth + 0.45, key, ha="right", color=INK)
    text = [
        f"{_name(source)} -> {_name(target)}" + " (conditional)" * conditional
        for (source, target), conditional in sorted(edges.items())
    ]
    return picture(axes, "\n".join(["Graph", *text]))


def _name(node: str) -> str:
    return {START: "START", END: "END"}.get(node, node)


def _places(nodes: list[str], edges: list[Edge]) -> dict[str, tuple[float, int]]:
    """Put each node one row below the last of those that lead to it, not counting loops."""
    finished: list[str] = []
    seen: set[str] = set()

    def visit(node: str) -> None:
        if node not in seen:
            seen.add(node)
            for source, target in edges:
                if source == node:
                    visit(target)
            finished.append(node)

    for node in nodes:
        visit(node)
    rows: dict[str, int] = {}
    for node in reversed(finished):
        above = (rows[source] for source, target in edges if target == node and source in rows)
        rows[node] = max(above, default=-1) + 1
    places: dict[str, tuple[float, int]] = {}
    for node in sorted(nodes, key=rows.__getitem__):
        row = [other for other in nodes if rows[other] == rows[node]]
        x = (row.index(node) - (len(row) - 1) / 2) * min(0.7, 2 / len(row))
        sources = [source for source, target in edges if target == node and source in places]
        if len(row) == len(sources) == 1:  # A chain stays in its column.
            x = places[sources[0]][0]
        places[node] = x, rows[node]
    return places
