"""What sequences, mappings and sets share."""

from msgspec.structs import replace

from bindwright.model import Kind, Type
from bindwright.plan.data.annotations import Annotation, bound
from bindwright.plan.data.type_code import Subject
from bindwright.plan.data.uses import Need
from bindwright.plan.data.values import Value
from bindwright.plan.families.common import Draft
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import Like, like
from bindwright.vocabulary import Operation, TableKind, TypeFlag, UseFlag

_STABLE = (Like.DEQUE, Like.LIST, Like.MAP, Like.SET)


def start_container(inventory: Inventory, kind: TableKind, subject: Subject) -> Draft:
    draft = Draft(inventory, kind, subject)
    draft.rows.append(draft.operations.optional(Operation.TYPE))
    if inventory.has_pointer_api:
        draft.flags |= TypeFlag.POINTER_API
    ruled = inventory.rules.of_type(subject.type).container
    is_stable = ruled.stable if ruled else like(inventory.rules, subject.type) in _STABLE
    if is_stable:
        draft.flags |= TypeFlag.STABLE
    if subject.type.is_standard and not ruled:
        draft.flags |= TypeFlag.STANDARD
    if kind is not TableKind.SPAN and subject.type.kind is not Kind.ARRAY:
        # A view takes its container with it when Python overwrites that.
        draft.rows.append(draft.operations.optional(Operation.MOVE, Need.EDIT))
    return draft


def element(inventory: Inventory, type: Type) -> Value:
    """An element that can be neither copied nor moved is only ever referred to."""
    value = inventory.value(type)
    return value if value.movable or value.copyable else replace(value, flags=value.flags | UseFlag.REF)


def live_annotation(draft: Draft, view: Annotation) -> Annotation:
    """A container that an alias names is a class of its own, derived from the view."""
    return bound(draft.key) if draft.is_named else view
