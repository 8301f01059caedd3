"""Snapshots as bytes, for a peer that joins late.

Handles and pointers mean nothing in another process, so they travel as UIDs and soft references.
"""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from debugger.model.basics.errors import InputError
from debugger.model.engine.engine import Snapshot
from debugger.model.engine.loot.records import FlowField, Handle, Host, agent_behind

_Relink = Callable[[Handle | None], Handle | None]


def serialise(snapshot: Snapshot) -> bytes:
    """The snapshot as JSON, with UIDs for handles and no pointers."""

    def as_uid(handle: Handle | None) -> Handle | None:
        agent = agent_behind(handle, snapshot.agents)
        return None if agent is None else Handle(agent.uid, 0)

    return msgspec.json.encode(_relinked(snapshot, as_uid, lambda _: None))


def deserialise(data: bytes) -> Snapshot:
    """Read a snapshot, resolving handles by UID and flow fields by their soft references."""
    try:
        snapshot = msgspec.json.decode(data, type=Snapshot)
    except msgspec.DecodeError as error:
        raise InputError(f"this is not a snapshot: {error}") from None
    agents = snapshot.agents

    def by_uid(handle: Handle | None) -> Handle | None:
        return agents[handle.uid].handle if handle is not None and handle.uid in agents else None

    def by_soft_reference(host: Host) -> FlowField | None:
        return None if host.flow_field_soft is None else FlowField(host.flow_field_soft)

    return _relinked(snapshot, by_uid, by_soft_reference)


def _relinked(snapshot: Snapshot, link: _Relink, flow_field: Callable[[Host], FlowField | None]) -> Snapshot:
    hosts = {
        number: replace(
            host, owner=link(host.owner), attach_to=link(host.attach_to), flow_field=flow_field(host)
        )
        for number, host in snapshot.hosts.items()
    }
    items = {serial: replace(item, parent=link(item.parent)) for serial, item in snapshot.items.items()}
    return replace(snapshot, hosts=hosts, items=items)
