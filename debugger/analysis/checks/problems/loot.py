"""Problems with drops and the host pool."""

from collections import deque
from statistics import median_high

import numpy as np

from debugger.analysis.checks.problems.problem import Case, Findings, Problem
from debugger.analysis.lab.pool_settings import SHARED_LIFE_SPAN
from debugger.analysis.systems.loot import drop_outcomes, owner_kinds
from debugger.model.basics.wording import counted, seconds
from debugger.model.basics.work import in_slices
from debugger.model.document.inputs import NO_OWNER
from debugger.model.document.loot_rules import entry_name, spelling_among
from debugger.model.engine.commands import NEVER
from debugger.model.engine.events import Kind
from debugger.model.engine.loot.events import DropKey
from debugger.model.engine.loot.instants import tick_of
from debugger.model.recording.recording import Cursor, Recording

# Churn is at least this many hosts, and this share of all takes, made again this soon after a trim.
CHURN_HOSTS = 20
CHURN_SHARE = 1 / 8
CHURN_SECONDS = 30
# Fewer orphans of one entry than this may be chance.
FEWEST_ORPHANS = 3


def _cursor(recording: Recording, place: int) -> Cursor:
    return Cursor(int(recording.loot.ticks[place]), recording.loot.stub(place).key)


def missing_assets(case: Case) -> Findings:
    """Enabled entries whose asset is not defined."""
    recording = case.recording
    loot = case.recording.match.loot
    users = {
        entry.asset: kind
        for kind, entries in loot.drops.items()
        for entry in entries
        if entry.enable and loot.asset_named(entry.asset) is None
    }
    unrequested = dict(users)
    drops = recording.loot.run.drops
    requests = drops.requests
    for row in np.flatnonzero(requests.each(lambda entry: entry.asset is None, bool)).tolist():
        asset = requests.entries[requests.entry[row]].config.asset
        kind, _ = drops.agents.roles[drops.agents.role[requests.owners[row]]]
        unrequested.pop(asset, None)
        yield _missing(
            asset, kind, Cursor(requests.ticks.item(row), requests.keys.item(row) + DropKey.SKIPPED), True
        )
    for asset, kind in unrequested.items():
        yield _missing(asset, kind, Cursor(), False)


def _missing(asset: str, kind: str, cursor: Cursor, requested: bool) -> Problem:
    return Problem(
        "missing-asset",
        "warning",
        (asset, requested),
        cursor,
        f"The asset {asset} is missing" if asset else f"An entry of {kind} has no asset",
        f"An entry of {kind} names "
        + (f"the asset {asset}, which is not defined" if asset else "no asset")
        + ", so its requests are skipped and nothing drops.",
        "Define the asset, or point the entry's LootConfigDataAsset at one that exists.",
        f"Every enabled entry of {kind} can drop.",
    )


def stuck_hosts(case: Case) -> Findings:
    """Hosts that stay busy for good, as their loot neither expires nor is claimed."""
    state = case.recording.loot.final
    requests = state.run.drops.requests
    is_endless = requests.each(lambda entry: bool(entry.template and entry.template.life_ticks is None), bool)
    for row in state.busy.rows[is_endless[state.busy.rows]].tolist():
        host = state.hosts[state.busy[row + 1]]
        item = state.items.get(row + 1)
        config = host.config
        waits_for_ever = item is not None and item.expires_at is None and item.claim_at is None
        if item is None or not waits_for_ever or host.should_destroy:
            yield None
        elif not (config.attached and config.despawn_when_no_parent):
            yield Problem(
                "host-never-returns",
                "warning",
                (config.asset,),
                Cursor(item.drop.owner.since, item.drop.key + DropKey.TAKEN),
                f"Hosts of {config.asset} never return",
                f"{config.asset} has no LifeSpan and is never claimed, so its host stays busy for good "
                "and the pool grows with every drop.",
                f"Give {config.asset} a LifeSpan or a ClaimAfter range.",
                "Every host goes back to the pool in the end.",
            )


def orphans(case: Case) -> Findings:
    """Entries that lose most of their drops, skipped ones apart, because their owners go first."""
    drops = case.recording.loot.run.drops
    requests = drops.requests
    lives = drops.lives
    is_orphan = (lives.destroyed < NEVER) & ~lives.flagged_by_order()
    if not is_orphan.any():
        return
    outcomes = drop_outcomes(lives)
    orphaned = is_orphan & np.isin(outcomes, ("cancelled", "destroyed"))
    rules = case.recording.match.loot
    kinds = {kind: spelling_among(rules.drops, kind) for kind, _ in drops.agents.roles}
    of_kind = np.array([kinds[kind] for kind in owner_kinds(requests)], object)
    for kind, place in dict.fromkeys(
        zip(of_kind[orphaned].tolist(), requests.places[orphaned].tolist(), strict=True)
    ):
        yield None
        rows = np.flatnonzero((of_kind == kind) & (requests.places == place) & ~requests.skipped)
        lost = rows[orphaned[rows]]
        if len(lost) >= FEWEST_ORPHANS and 2 * len(lost) > len(rows):
            first = lost.item(0)
            unborn = int(np.count_nonzero(outcomes[lost] == "cancelled"))
            yield Problem(
                "loot-orphaned",
                "warning",
                (kind, place),
                Cursor(tick_of(lives.destroyed.item(first)), requests.keys.item(first) + DropKey.DESTROYED),
                f"Most {requests.drop(first).entry.config.asset} drops of {kind} are orphaned",
                f"{len(lost):,} of the {len(rows):,} drops of entry {entry_name(kind, place)} were destroyed "
                f"with their owner, {unborn:,} before they were born. Their hosts are destroyed, not pooled.",
                "Switch off bDespawnWhenNoParent or bAttached, or have it claimed before its owner goes.",
                "Most of the entry's loot is collected or expires.",
            )


def churn(case: Case) -> Findings:
    """Many hosts created soon after others were trimmed."""
    recording = case.recording
    rate = recording.match.tick_rate
    kinds = recording.loot.kinds
    places = np.flatnonzero((kinds == Kind.HOST_TRIMMED) | (kinds == Kind.HOST_CREATED))
    trims: deque[int] = deque()
    waits = []
    first = 0
    columns = places, recording.loot.ticks[places], kinds[places] == Kind.HOST_TRIMMED
    for part in in_slices(list(zip(*(column.tolist() for column in columns), strict=True))):
        yield None
        for place, tick, is_trim in part:
            if is_trim:
                trims.append(tick)
            elif trims and (wait := tick - trims.pop()) <= CHURN_SECONDS * rate:
                waits.append(wait)
                first = first or place
    if len(waits) >= max(CHURN_HOSTS, CHURN_SHARE * len(recording.loot.run.drops.demand.takes)):
        created = recording.loot.final.pool.created
        yield Problem(
            "pool-churn",
            "warning",
            (),
            _cursor(recording, first),
            "The pool churns",
            f"{counted(len(waits), 'host')} of {created:,} were created within {CHURN_SECONDS} s "
            "of a trim that threw one away.",
            f"Raise PoolIdleLifeSpan by {seconds(median_high(waits) / rate)} to keep about half of them, "
            f"or raise the pool's minimum. {SHARED_LIFE_SPAN}",
            "Hosts that will be needed again soon stay in the pool.",
        )


def ownerless_ties(case: Case) -> Findings:
    """Ownerless requests on one tick, which the sort cannot order."""
    requests = case.recording.loot.run.drops.requests
    # Requests of one owner keep the order in which they were made, sorted or not.
    rows = np.flatnonzero(requests.uids == NO_OWNER)
    ties = (np.diff(requests.ticks[rows]) == 0) & (np.diff(requests.owners[rows]) != 0)
    for row in rows[1:][ties].tolist():
        yield Problem(
            "ownerless-order",
            "warning",
            (),
            Cursor(requests.ticks.item(row), requests.keys.item(row)),
            "Ownerless drops have no defined order",
            "Two commands of one tick have OwnerUniqueID -1, so the FLootOptCommand sort cannot order "
            "them, and two peers may give them different hosts.",
            "Give each request an owner, or send them on different ticks.",
            "The sort gives every peer the same order.",
        )
