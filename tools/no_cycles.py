"""An import-linter contract: no file imports itself, however indirectly.

Imports inside functions and under TYPE_CHECKING count. The stock `acyclic_siblings` contract is about
folders, and would refuse a feature that imports the shell, which imports another file of that folder.
"""

import networkx
from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class NoFileCycles(Contract):
    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        imports = networkx.DiGraph(
            (module, imported)
            for module in sorted(graph.modules)
            for imported in sorted(graph.find_modules_directly_imported_by(module))
        )
        knots = [knot for knot in networkx.strongly_connected_components(imports) if len(knot) > 1]
        cycles = [networkx.find_cycle(imports.subgraph(knot), min(knot)) for knot in knots]
        return ContractCheck(kept=not cycles, metadata={"cycles": cycles})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for cycle in check.metadata["cycles"]:
            for importer, imported in cycle:
                output.print_error(f"{importer} -> {imported}")
            output.new_line()
