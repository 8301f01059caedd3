"""The flow graph as a Mermaid flowchart, for wikis, tickets and design documents."""

from collections.abc import Iterator

from debugger.analysis.flow.graph import FlowGraph, is_tag, title_of
from debugger.analysis.flow.labels import label_of, note_of, printable
from debugger.analysis.flow.links import Link
from debugger.model.basics.tags import is_strict_ancestor

# Mermaid cannot draw an arrow between a subgraph and its own child, so a round node inside stands in for it.
_OWN = "own"
_PLAIN_SIGNS = " .,+-=≤≥≠→·"


def mermaid_text(graph: FlowGraph) -> str:
    """Nodes have made-up ids, so that no name can be read as Mermaid's own syntax."""
    ids = {node: f"n{place}" for place, node in enumerate(graph.parents)}
    lines = ["flowchart LR", *_nodes(graph, ids, None, "    ")]
    for link in graph.links:
        words = [phrase.text for phrase in label_of(graph, link)]
        label = f"|{_quoted(words)}|" if words else ""
        arrow = "-->" if link in graph.reach.open else "-.->"
        source = ids[link.source] + _OWN * is_strict_ancestor(link.source, link.target)
        target = ids[link.target] + _OWN * is_strict_ancestor(link.target, link.source)
        lines.append(f"    {source} {arrow}{label} {target}")
    return "\n".join(lines) + "\n"


def _nodes(graph: FlowGraph, ids: dict[str, str], parent: str | None, indent: str) -> Iterator[str]:
    for node in (node for node, above in graph.parents.items() if above == parent):
        words = list(filter(None, (title_of(node), note_of(graph, node))))
        if node in graph.parents.values():
            yield f"{indent}subgraph {ids[node]} [{_quoted([' · '.join(words)])}]"
            if any(_joins_a_child(link, node) for link in graph.links):
                yield f"{indent}    {ids[node]}{_OWN}(({_quoted([title_of(node)])}))"
            yield from _nodes(graph, ids, node, indent + "    ")
            yield f"{indent}end"
        elif is_tag(node):
            yield f"{indent}{ids[node]}({_quoted(words)})"
        else:
            yield f"{indent}{ids[node]}([{_quoted(words)}])"


def _joins_a_child(link: Link, node: str) -> bool:
    ends = (link.source, link.target)
    return node in ends and any(is_strict_ancestor(node, end) for end in ends)


def _quoted(lines: list[str]) -> str:
    """Every sign that Mermaid, Markdown or HTML might act on is written as its number."""

    def escaped(line: str) -> str:
        return "".join(sign if sign.isalnum() or sign in _PLAIN_SIGNS else f"#{ord(sign)};" for sign in line)

    return '"' + "<br>".join(escaped(printable(line)) for line in lines) + '"'
