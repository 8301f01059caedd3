"""The flow graph as a Mermaid flowchart, for wikis, tickets and design documents."""

from collections.abc import Iterator

from debugger.analysis.flow.graph import FlowGraph, is_tag, title_of
from debugger.analysis.flow.labels import label_of, note_of, printable

_PLAIN_SIGNS = " .,+-=≤≥≠→·"


def mermaid_text(graph: FlowGraph) -> str:
    """Nodes have made-up ids, so that no name can be read as Mermaid's own syntax."""
    ids = {node: f"n{place}" for place, node in enumerate(graph.parents)}
    lines = ["flowchart LR", *_nodes(graph, ids, None, "    ")]
    for link in graph.links:
        words = [phrase.text for phrase in label_of(graph, link)]
        label = f"|{_quoted(words)}|" if words else ""
        arrow = "-->" if link in graph.reach.open else "-.->"
        lines.append(f"    {ids[link.source]} {arrow}{label} {ids[link.target]}")
    return "\n".join(lines) + "\n"


def _nodes(graph: FlowGraph, ids: dict[str, str], parent: str | None, indent: str) -> Iterator[str]:
    for node in (node for node, above in graph.parents.items() if above == parent):
        words = list(filter(None, (title_of(node), note_of(graph, node))))
        if node in graph.parents.values():
            yield f"{indent}subgraph {ids[node]} [{_quoted([' · '.join(words)])}]"
            yield from _nodes(graph, ids, node, indent + "    ")
            yield f"{indent}end"
        elif is_tag(node):
            yield f"{indent}{ids[node]}({_quoted(words)})"
        else:
            yield f"{indent}{ids[node]}([{_quoted(words)}])"


def _quoted(lines: list[str]) -> str:
    """Every sign that Mermaid, Markdown or HTML might act on is written as its number."""

    def escaped(line: str) -> str:
        return "".join(sign if sign.isalnum() or sign in _PLAIN_SIGNS else f"#{ord(sign)};" for sign in line)

    return '"' + "<br>".join(escaped(printable(line)) for line in lines) + '"'
