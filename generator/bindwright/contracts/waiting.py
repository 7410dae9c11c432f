"""May a call wait? If so it has to release the GIL, or the thread that it waits for could never run Python.

Releasing it for any other call would only let plain classes race. So a call that cannot be followed releases it only
while there is a Python callback that some thread could be waiting to call.
"""

from collections.abc import Iterator

from bindwright.contracts.classes import Classes
from bindwright.contracts.facts import Fact
from bindwright.contracts.library import target_of
from bindwright.contracts.summaries.reach import Waits
from bindwright.evidence import Site
from bindwright.model import Function, Kind, Type

WITH_CALLBACKS = "with_callbacks"


def of_function(classes: Classes, function: Function, *, may_have_threads: bool) -> Iterator[Fact]:
    evidence = classes.evidence
    key = evidence.key(function)
    if not key:
        return
    found = classes.summaries.reach.of(key)
    waits = found.waits
    if evidence.can_be_overridden(function) and waits is Waits.NO:
        waits = Waits.UNKNOWN
    if waits is Waits.YES:
        yield Fact("call", "release_gil", True, "body", found.site)
    elif waits is Waits.UNKNOWN and may_have_threads and not _works_on_plain_data(classes, function):
        yield Fact("call", "release_gil", WITH_CALLBACKS, "fields")
    if found.stops_exceptions:
        yield Fact("call", "noexcept", True, "body", found.site)
    elif function.noexcept and not found.catches and (found.waits is not Waits.NO or function.virtual):
        yield Fact("call", "noexcept", True, "attribute", Site(function.header, function.line), "noexcept")


def of_class(classes: Classes, type: Type, *, may_have_threads: bool) -> Iterator[Fact]:
    """The fact is about its destructor."""
    waits = classes.summaries.reach.of_destruction(type)
    layout = classes.evidence.layout(type)
    if waits is Waits.NO and (layout is None or layout.has_virtual_destructor):
        waits = Waits.UNKNOWN
    if waits is Waits.YES:
        yield Fact("call", "release_gil", True, "body")
    elif waits is Waits.UNKNOWN and may_have_threads and not classes.is_plain_data(type):
        yield Fact("call", "release_gil", WITH_CALLBACKS, "fields")


def _works_on_plain_data(classes: Classes, function: Function) -> bool:
    is_method = function.role != "function" and not function.static
    owner = classes.evidence.class_named(function.scope) if is_method else None
    given = [target_of(parameter.type) for parameter in function.parameters]
    objects = [type for type in (*filter(None, [owner]), *given) if type.kind is Kind.RECORD and not type.is_standard]
    return bool(objects) and all(map(classes.is_plain_data, (*objects, *given)))
