"""Finds the pointers that have a count beside them, and the pairs of begin and end."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from bindwright.model import Kind, Parameter
from bindwright.plan.data.outcomes import Cause, Unbindable

_COUNT = re.compile(
    r"(?i:n|cb|cnt|sz|nb|nbytes|nmemb|nelems?|nitems|bytes|capacity|cap|num\w*|(?:\w*_)?(?:len|length|size|count)|\w*(?:len|length|size|count))_?"
    r"|n[A-Z_]\w*"
)
_TEXT_COUNT = re.compile(r"(?i:n|nbytes|n_bytes|nchars|\w*len|\w*length)_?")
_CONTEXT = re.compile(r"(?i)user|context|ctx|opaque|cookie|^arg$|handle")
_OUTPUT = re.compile(r"(?i)^(out|result|ret)|_out$")


def _is_array(parameter: Parameter) -> bool:
    if parameter.type.kind is not Kind.POINTER or parameter.extent:
        return False
    target = parameter.type.target
    if target.kind is Kind.VOID:
        return not _CONTEXT.search(parameter.name)
    if target.kind is Kind.RECORD:
        is_plural = re.search(r"(?i)(?<!s)(?<!statu)s$|array|list|data|buf", parameter.name) is not None
        return is_plural or (target.const and not target.is_standard and len(parameter.name) < 4)
    return target.kind in (Kind.POINTER, Kind.ENUM) or target.is_number


def _counts(count: Parameter, array: Parameter) -> bool:
    if count.type.kind is not Kind.INT or count.type.size < 2:
        return False
    is_size_type = count.type.name == "unsigned long"
    target = array.type.target
    if target.name == "char" and target.const:
        # `set_font(const char* name, int size)` has no count.
        is_named_for_it = bool(array.name) and count.name.lower().startswith(array.name.lower())
        is_size = (is_size_type or is_named_for_it or array.name in ("data", "buf", "buffer")) and _COUNT.fullmatch(
            count.name
        )
        return bool(_TEXT_COUNT.fullmatch(count.name) or is_size)
    return bool(_COUNT.fullmatch(count.name)) or (is_size_type and not count.name and target.kind is not Kind.RECORD)


def _is_with(first: Parameter, second: Parameter) -> bool:
    """Say whether two pointers side by side share one count, as in `dot(a, b, n)`."""
    targets = first.type.target, second.type.target
    is_text = any(target.name == "char" and target.const for target in targets)
    return not is_text and (targets[0].name == targets[1].name or all(target.is_number for target in targets))


def find_counts(parameters: Sequence[Parameter], ruled: Mapping[int, int | str | bool]) -> dict[int, int]:
    """Map each pointer's position to its count's. `ruled` holds what `count` says of some of them."""
    links: dict[int, int] = {}
    names = [parameter.name for parameter in parameters]
    for index, count in ruled.items():
        if isinstance(count, str):
            if not count.isdigit() and count not in names:
                raise Unbindable(f"a rule's `count` is {count!r}, which is not a parameter", cause=Cause.RULE)
            links[index] = int(count) if count.isdigit() else names.index(count)
    free = [_is_array(p) and ruled.get(index) in (None, True) for index, p in enumerate(parameters)]
    for step in (-1, 1):
        for at, count_parameter in enumerate(parameters):
            index = at + step
            if at in links.values() or not 0 <= index < len(parameters) or not free[index] or index in links:
                continue
            is_lone_output = (
                step == 1 and parameters[index].type.target.kind is Kind.POINTER and _OUTPUT.search(names[index])
            )
            if is_lone_output or not _counts(count_parameter, parameters[index]):
                continue
            links[index] = at
            while 0 <= (index := index + step) < len(parameters) and free[index] and index not in links:
                if not _is_with(parameters[index], parameters[index - step]):
                    break
                links[index] = at
    return links


def find_ends(parameters: Sequence[Parameter]) -> dict[int, int]:
    """Map the position of each `end` to that of its `begin`."""
    return {
        index + 1: index
        for index, (first, second) in enumerate(pairwise(parameters))
        if first.type.kind is Kind.POINTER
        and first.type == second.type
        and re.search(r"(?i)beg|first|start", first.name)
        and re.search(r"(?i)end|last|stop", second.name)
        and (first.type.target.kind is not Kind.RECORD or re.search(r"(?i)beg", first.name))
    }


def looks_like_output(parameter: Parameter) -> bool:
    return _OUTPUT.search(parameter.name) is not None
