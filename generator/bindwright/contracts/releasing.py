"""Which calls may make an object let go of what it kept? After those, its fields are searched again."""

from collections.abc import Callable, Iterator

from bindwright.contracts.facts import Fact
from bindwright.contracts.subject import Subject
from bindwright.contracts.summaries.effects import Does, Effect
from bindwright.evidence import Of
from bindwright.model import Kind, Type


def infer(subject: Subject, keeps_in_fields: Callable[[Type], bool]) -> Iterator[Fact]:
    """`keeps_in_fields` says whether a class has anything to let go of, without which a search only costs time."""
    owner = None if subject.is_constructor else subject.owner
    if owner and subject.library.points_to(owner):
        write = _write_of_a_pointer(subject, "self")
        may_write_unseen = not subject.proof and not subject.function.const
        if (write or may_write_unseen) and keeps_in_fields(owner):
            yield (
                subject.by_body("self", "releases", True, write) if write else Fact("self", "releases", True, "fields")
            )
    for at, type in enumerate(subject.types):
        given = None if type.kind is Kind.RECORD else subject.class_of(at)
        if given and not given.const and (write := _write_of_a_pointer(subject, at)) and keeps_in_fields(given):
            yield subject.by_body(at, "releases", True, write)


def _write_of_a_pointer(subject: Subject, of: Of) -> Effect | None:
    for write in subject.effects_on(of, Does.WRITE, Does.SHRINK, Does.SHIFT, Does.CHANGE):
        if not write.place.field or subject.library.points_to(write.place.field.type):
            return write
    return None
