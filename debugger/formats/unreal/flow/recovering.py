"""From an experience's components to its flow."""

from debugger.formats.progress import Progress, part_of
from debugger.formats.unreal.assets.tables import Ref
from debugger.formats.unreal.flow.clocks import as_clock
from debugger.formats.unreal.flow.habits import find_habits
from debugger.formats.unreal.flow.rules import Flow, write_rules
from debugger.formats.unreal.graphs.exploring import Exploration, explore
from debugger.formats.unreal.graphs.nodes import Node, Op, reach
from debugger.formats.unreal.graphs.program import Program
from debugger.model.document.flow_rules import PhaseRule


def recover_flow(program: Program, players: int, rule: PhaseRule, progress: Progress) -> Flow:
    """No connected start is dropped: one that no imagined match comes to gets a message of its own."""
    exploration = explore(program, players, rule, part_of(progress, 0, 0.5))
    if unreached := _unreached_starts(program, exploration):
        exploration = explore(program, players, rule, part_of(progress, 0.5, 0.5), unreached)
    findings = [as_clock(found, exploration.worlds) for found in find_habits(exploration)]
    return write_rules(findings, program, exploration.stimuli)


def _unreached_starts(program: Program, exploration: Exploration) -> list[Node]:
    done = {
        (effect.node.asset, effect.deed.phase) for world in exploration.worlds for effect in world.effects
    }
    ran = {instance.blueprint for world in exploration.worlds for instance in world.instances}
    entries = {entry for blueprint in ran for entry in program.entries_of(blueprint).values()}
    inherited = {node.member for node in program.nodes if node.kind == "CallParentFunction"}
    others = (node for node in program.nodes if node.op is Op.ENTRY and node not in entries)
    wired = reach(entries, program.after, barred=(entry for entry in others if entry.member not in inherited))
    unreached = []
    for node in program.nodes:
        if node.op is Op.START_PHASE and node in wired:
            named = node.inputs.get("Phase")
            if isinstance(named, Ref):
                is_done = (node.asset, program.classes.load(named)) in done
            else:
                is_done = any(effect.node is node for world in exploration.worlds for effect in world.effects)
            unreached += [node] * (not is_done)
    return unreached
