"""Which actions are allowed, and what they do. An action is `kind * SLOTS + slot`."""

from typing import Any

from .state import CRITICAL, LOW, SLOTS, Arena, Resource, lean_rule, shift_risk

KIND_NAMES = (
    "wait",
    "analyze",
    "verify dependencies",
    "resize down",
    "resize up",
    "stop",
    "restart",
    "delete",
    "patch",
    "encrypt",
    "restrict access",
    "rotate credentials",
    "enable logging",
    "archive",
    "optimize network",
)
KINDS = len(KIND_NAMES)
ACTION_COUNT = KINDS * SLOTS
WAIT, ANALYZE, VERIFY, RESIZE_DOWN, RESIZE_UP, STOP, RESTART, DELETE = range(8)
PATCH, ENCRYPT, RESTRICT, ROTATE, ENABLE_LOGGING, ARCHIVE, OPTIMIZE_NETWORK = range(8, KINDS)

# By kind.
FEE = (0.0, 0.01, 0.01, 0.02, 0.02, 0.03, 0.02, 0.05, 0.02, 0.02, 0.02, 0.02, 0.01, 0.03, 0.02)
RISK_REMOVED = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.30, 0.15, 0.20, 0.10, 0.05, 0.0, 0.08)

# A set of kinds is an int with one bit for each.
INSPECTIONS = 1 << ANALYZE | 1 << VERIFY


@lean_rule
def spare_share(resource: Resource) -> float:
    return (resource.allocated - resource.usage) / resource.allocated


@lean_rule
def _is_near_capacity(resource: Resource) -> bool:
    return resource.usage > resource.allocated - 0.12


@lean_rule
def _applicable_kinds(resource: Resource, corrected: bool) -> int:
    """The kinds that suit the resource's condition, fog aside."""
    running = not resource.stopped
    return (
        INSPECTIONS
        | (running & (spare_share(resource) > 0.08)) << RESIZE_DOWN
        | (running & _is_near_capacity(resource)) << RESIZE_UP
        | (running & (resource.criticality <= LOW)) << STOP
        | (resource.stopped | (corrected & resource.broken)) << RESTART
        | (resource.dependencies_known & (resource.criticality < CRITICAL)) << DELETE
        | resource.vulnerable << PATCH
        | resource.unencrypted << ENCRYPT
        | (resource.exposure > 0.15) << RESTRICT
        | (resource.credential_age > 0.40) << ROTATE
        | resource.unlogged << ENABLE_LOGGING
        | (resource.storage & (running if corrected else resource.stopped)) << ARCHIVE
        | (resource.exposure > 0.08) << OPTIMIZE_NETWORK
    )


@lean_rule
def _allowed_kinds(arena: Arena, slot: int) -> int:
    resource = arena.resources[slot]
    if slot >= arena.slots_used or resource.deleted:
        return 0
    kinds = INSPECTIONS if resource.fogged else _applicable_kinds(resource, arena.corrected)
    # Waiting has one number, 0. The resource in that slot cannot be deleted.
    return kinds | (slot == 0) << WAIT


@lean_rule
def write_mask(arena: Arena, mask: Any) -> None:
    """Set the allowed actions in a mask of zeros."""
    for slot in range(SLOTS):
        kinds = _allowed_kinds(arena, slot)
        if kinds == INSPECTIONS:
            mask[ANALYZE * SLOTS + slot] = mask[VERIFY * SLOTS + slot] = 1
        elif kinds:
            for kind in range(KINDS):
                mask[kind * SLOTS + slot] = kinds >> kind & 1


@lean_rule
def is_masked(arena: Arena, kind: int, slot: int) -> bool:
    return not _allowed_kinds(arena, slot) >> kind & 1


@lean_rule
def is_vetoed_by_v0(arena: Arena, kind: int, slot: int) -> bool:
    """v0's veto, which overlooks fog and treats a stopped resource otherwise than its mask does."""
    resource = arena.resources[slot]
    if kind == WAIT:
        return False
    if slot >= arena.slots_used or resource.deleted or (kind == DELETE and resource.stopped):
        return True
    if kind == RESIZE_UP:
        return not _is_near_capacity(resource)
    return not _applicable_kinds(resource, False) >> kind & 1


@lean_rule
def perform(resource: Resource, kind: int) -> None:
    shift_risk(resource, -RISK_REMOVED[kind])
    if kind == ANALYZE:
        resource.fogged = False
        resource.steps_since_analysis = 0
    elif kind == VERIFY:
        resource.dependencies_known = True
    elif kind == RESIZE_DOWN:
        fitted = max(resource.usage + 0.10, 0.25)
        if fitted < resource.allocated - 0.02:
            resource.allocated = fitted
    elif kind == RESIZE_UP:
        resource.allocated = min(resource.allocated + 0.20, 1.0)
    elif kind == STOP:
        resource.stopped = True
    elif kind == RESTART:
        resource.stopped = resource.archived = resource.broken = False
    elif kind == DELETE:
        resource.deleted = True
    elif kind == PATCH:
        resource.vulnerable = False
    elif kind == ENCRYPT:
        resource.unencrypted = False
    elif kind == RESTRICT:
        resource.exposure = max(resource.exposure - 0.40, 0.0)
    elif kind == ROTATE:
        resource.credential_age = 0.0
        resource.over_permitted = False
    elif kind == ENABLE_LOGGING:
        resource.unlogged = False
    elif kind == ARCHIVE and not resource.stopped:
        resource.stopped = resource.archived = True
    elif kind == OPTIMIZE_NETWORK:
        resource.exposure = max(resource.exposure - 0.15, 0.0)
