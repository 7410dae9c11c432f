"""What a value is made of, private fields included, and the step that leads to each part."""

import re

from msgspec import Struct

from bindwright.model import Kind, Type
from bindwright.plan.data.type_code import Step
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import Like, like

_SHARED_WITH_THREADS = re.compile(r"mutex|atomic|std::j?thread|condition_variable")
_ADAPTERS = ("std::stack", "std::queue", "std::priority_queue")  # each starts with the container that it wraps
_TO_FIRST_ARGUMENT = {
    Like.VECTOR: Step.ARRAY,
    Like.ARRAY: Step.ELEMENTS,
    Like.DEQUE: Step.ITEMS,
    Like.LIST: Step.ITEMS,
    Like.SET: Step.ITEMS,
    Like.MULTISET: Step.ITEMS,
    Like.OPTIONAL: Step.OPTIONAL,
    Like.UNIQUE_PTR: Step.POINTEE,
    Like.SHARED_PTR: Step.POINTEE,
}


class Part(Struct, frozen=True):
    step: Step
    type: Type
    position: int = 0
    name: str = ""  # of a field


def parts_of(inventory: Inventory, type: Type) -> list[Part]:
    """Bases are left out, and so is whatever a plain pointer or a view points to."""
    if type.kind is Kind.ARRAY:
        return [Part(Step.ELEMENTS, type.target)] if type.size else []
    if type.kind is not Kind.RECORD:
        return []
    family = like(inventory.rules, type)
    if family and type.parts:
        return _of_container(type, family)
    if type.template in _ADAPTERS:
        return [Part(Step.FIELD, type.parts[1])]
    if type.template == "std::forward_list":
        return [Part(Step.ITEMS, type.target)]
    return [] if type.is_standard else fields_of(inventory, type)


def fields_of(inventory: Inventory, type: Type) -> list[Part]:
    return [Part(Step.FIELD, field, offset, name) for name, offset, field in inventory.compiler.layout(type)]


def has_locks(inventory: Inventory, type: Type) -> bool:
    """A search could not take them."""
    return any(_SHARED_WITH_THREADS.search(field.type.name) for field in fields_of(inventory, type))


def _of_container(type: Type, family: Like) -> list[Part]:
    if family in (Like.MAP, Like.MULTIMAP):
        return [Part(Step.MAPPED_ITEMS, value) for value in type.parts[1:2]]
    if family in (Like.TUPLE, Like.VARIANT):
        step = Step.TUPLE_ITEM if family is Like.TUPLE else Step.ALTERNATIVE
        return [Part(step, part, position) for position, part in enumerate(type.parts)]
    if family not in _TO_FIRST_ARGUMENT:
        return []
    if family is Like.VECTOR and type.target.kind is Kind.BOOL:
        return []
    # A library's own vector may hold its elements by pointer.
    return [
        Part(Step.ITEMS if family is Like.VECTOR and not type.is_standard else _TO_FIRST_ARGUMENT[family], type.target)
    ]
