"""What can a call come to, through all that it calls? It may wait, and it may call Python where nothing can be thrown.

This needs no more of a body than its calls, so it is also asked of the many that are not worth a summary.
"""

from collections.abc import Iterator
from enum import IntEnum

from msgspec import Struct

from bindwright.contracts import conventions
from bindwright.contracts.summaries import standard_table as table
from bindwright.evidence import Body, Callee, Evidence, Node, Op, Site
from bindwright.model import Kind, Type

_THREADS = ("std::thread", "std::jthread")


class Waits(IntEnum):
    NO = 0
    UNKNOWN = 1
    YES = 2


class Reached(Struct, frozen=True):
    waits: Waits
    site: Site | None = None  # of the body, or of the line that waits
    calls_back: bool = False  # through a virtual method, a function object or a pointer, and so perhaps to Python
    catches: bool = False  # it or a callee has a handler
    stops_exceptions: bool = False  # it does that from a function that is `noexcept`


_UNSEEN = Reached(Waits.UNKNOWN)
_INDIRECT = Reached(Waits.UNKNOWN, calls_back=True)
_NOTHING = Reached(Waits.NO)


class _Step(Struct, frozen=True):
    """One thing that a body does."""

    line: int
    callee: Callee | None = None
    is_indirect: bool = False  # the call is virtual, or goes through a pointer
    destroyed: Type | None = None


class _Outline(Struct, frozen=True):
    site: Site
    steps: tuple[_Step, ...]
    catches: bool


class Reach:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._outlines: dict[str, _Outline | None] = {}
        self._reached: dict[str, Reached] = {}
        self._destructions: dict[str, Waits] = {}

    def note(self, key: str, body: Body | None) -> None:
        """Remember what is needed of a body that was read for some other reason."""
        if key not in self._outlines:
            self._outlines[key] = _outline(body) if body else None

    def of(self, key: str) -> Reached:
        # A chain of calls can be deeper than Python's stack.
        waiting = [(key, False)]
        while waiting:
            current, has_its_callees = waiting.pop()
            if has_its_callees:
                self._reached[current] = self._through(self._outlines[current])
            elif current not in self._reached:
                if current not in self._outlines:
                    self.note(current, self._evidence.body(current))
                # A call that recurses adds nothing to what the rest of the body does.
                self._reached[current] = _NOTHING
                outline = self._outlines[current]
                callees = (step.callee for step in outline.steps) if outline else ()
                waiting += [(current, True), *((one.key, False) for one in callees if one and not _is_described(one))]
        return self._reached[key]

    def of_destruction(self, type: Type) -> Waits:
        if type.kind not in (Kind.RECORD, Kind.ARRAY):
            return Waits.NO
        if type.name not in self._destructions:
            self._destructions[type.name] = Waits.NO
            self._destructions[type.name] = max(self._destruction_steps(type), default=Waits.NO)
        return self._destructions[type.name]

    def _destruction_steps(self, type: Type) -> Iterator[Waits]:
        if type.is_standard or type.kind is Kind.ARRAY:
            if (type.template or type.name) in table.JOINED_WHEN_DESTROYED:
                yield Waits.YES
            elif type.template in table.SMART_POINTERS:
                yield self._of_deletion(type.target)
            elif not table.is_view(type) and type.template != "std::weak_ptr":
                yield from map(self.of_destruction, type.parts)
        elif layout := self._evidence.layout(type):
            if layout.destructor:
                yield self.of(layout.destructor).waits
            yield from map(self.of_destruction, (*layout.bases, *(field.type for field in layout.fields)))
        else:
            yield Waits.UNKNOWN

    def _of_deletion(self, type: Type) -> Waits:
        layout = self._evidence.layout(type) if type.kind is Kind.RECORD and not type.is_standard else None
        return max(self.of_destruction(type), Waits.UNKNOWN if layout and layout.has_virtual_destructor else Waits.NO)

    def _through(self, outline: _Outline | None) -> Reached:
        if outline is None:
            return _UNSEEN
        waits, site, calls_back, catches, stops = Waits.NO, outline.site, False, outline.catches, False
        for step in outline.steps:
            found = self._of_step(step)
            step_waits = max(found.waits, self._of_deletion(step.destroyed)) if step.destroyed else found.waits
            if step_waits is Waits.YES and waits is not Waits.YES:
                site = Site(outline.site.path, step.line or outline.site.line)
            waits = max(waits, step_waits)
            calls_back |= found.calls_back
            catches |= found.catches
            stops |= found.stops_exceptions
        return Reached(waits, site, calls_back, catches, stops)

    def _of_step(self, step: _Step) -> Reached:
        callee = step.callee
        if callee is None:
            return _INDIRECT if step.is_indirect else _NOTHING
        if _is_described(callee):
            return _of_described(callee)
        found = self._reached[callee.key]
        if found is _UNSEEN and conventions.suggests_waiting(callee.scope, callee.name):
            return Reached(Waits.YES)
        # The C library marks its functions so, apart from those that can wait.
        if found is _UNSEEN and callee.is_noexcept and not callee.scope:
            return _NOTHING
        waits = max(found.waits, Waits.UNKNOWN) if step.is_indirect else found.waits
        calls_back = found.calls_back or step.is_indirect
        stops = found.stops_exceptions or (callee.is_noexcept and found.calls_back and not found.catches)
        return Reached(waits, found.site, calls_back, found.catches, stops)


def _is_described(callee: Callee) -> bool:
    if callee.is_standard or callee.is_memberwise:
        return True
    return not callee.scope and (
        callee.name in table.WAITING_C_FUNCTIONS or callee.name in table.C_FUNCTIONS or callee.name.startswith("__")
    )


def _of_described(callee: Callee) -> Reached:
    owner = (callee.owner.type.template or callee.owner.type.name) if callee.owner else ""
    if table.waits(owner, callee.name, is_constructor=callee.is_constructor and bool(callee.parameters)):
        return Reached(Waits.YES)
    return _INDIRECT if table.calls_anything(owner, callee.name) else _NOTHING


def _outline(body: Body) -> _Outline:
    steps: dict[object, _Step] = {}
    catches, line = False, 0
    waiting = list(reversed(body.statements))
    while waiting:
        node = waiting.pop()
        line = node.line or line
        catches |= node.op is Op.SOME and node.value == "try"
        if step := _step_of(node, line):
            steps.setdefault((step.callee and step.callee.key, step.is_indirect, step.destroyed), step)
        # What a new thread runs, this call does not wait for.
        if not (node.callee and node.callee.is_constructor and node.callee.scope in _THREADS):
            waiting += reversed(node.parts)
    return _Outline(body.site, tuple(steps.values()), catches)


def _step_of(node: Node, line: int) -> _Step | None:
    if node.op is Op.DELETE:
        pointer = node.parts[0].shape.type
        return _Step(line, destroyed=pointer.target) if pointer.kind is Kind.POINTER else None
    if node.op is Op.UNKNOWN and node.value == "call":
        return _Step(line, is_indirect=True)
    callee = node.callee
    if callee is None:
        return None
    # A temporary or a local variable is destroyed too, and so may be what a container or a smart pointer held.
    owner = callee.owner.type if callee.owner else None
    is_local = callee.is_constructor and node.parts[0].op not in (Op.THIS, Op.ADDRESS)
    may_destroy = is_local or (
        callee.is_standard and not callee.is_const and callee.name not in table.LOOKING | table.GROWING
    )
    return _Step(line, callee, bool(node.value), owner if may_destroy else None)
