"""What the lab's shortcuts cost beside full runs. All on one core, so that more cores flatter nothing."""

from concurrent.futures import ThreadPoolExecutor

from benchmarks.batch import simpy_milliseconds
from benchmarks.figures import Figure, best_of, milliseconds
from benchmarks.workloads import horde_workload, match_workload
from debugger.analysis.lab.batch import wait_for
from debugger.analysis.lab.chain_curve import charting
from debugger.analysis.lab.frontier import mapping_pool
from debugger.analysis.lab.population import Member
from debugger.model.engine.engine import run


def figures() -> list[Figure]:
    return [_pool_grid(), _chain_curve()]


def _pool_grid() -> Figure:
    horde = horde_workload()
    with ThreadPoolExecutor(1) as one_core:
        grid = milliseconds(
            lambda: wait_for(mapping_pool([Member("horde", horde)], prewarms=[0], executor=one_core))
        )
    return Figure(
        "20 by 10 pool grid on horde", grid, "a SimPy model of its loot", simpy_milliseconds(horde), 3
    )


def _chain_curve() -> Figure:
    members = [Member(f"seed {seed}", match_workload(seed)) for seed in range(200)]

    def chart() -> None:
        with ThreadPoolExecutor(1) as one_core:
            curve = wait_for(charting(members, one_core))
        for length in curve.names:
            curve.rates(length)

    running_all = best_of(2, lambda: [run(member.match) for member in members])
    return Figure("Exact chain curve of 200 matches", best_of(2, chart), "running them", running_all, 2)
