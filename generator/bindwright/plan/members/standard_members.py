"""The members of standard types: for a class that derives from one, and for a future.

The standard library's headers are never read for members, so the usual ones are listed here.
"""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from bindwright.model import BOOL, SIZE, VOID, Function, Name, Parameter, Record, Type, Variable
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import SEQUENCES, Like, is_future, like
from bindwright.plan.members.findings import Findings, Member, bind_call, if_possible
from bindwright.plan.members.operators import bind_operator
from bindwright.plan.members.variables import bind_variable
from bindwright.plan.rules import NO_RULE
from bindwright.preset.schema import Check, Rule, ValueRule
from bindwright.vocabulary import Verb

_IN_RANGE = Check(require="index < self.size()", raises="IndexError", message="index out of range")
_NOT_EMPTY = Check(require="!self.empty()", raises="IndexError", message="it is empty")
_CHANGES = Rule(match="", this=ValueRule(moves=True))
_SHIFTS = Rule(match="", this=ValueRule(invalidates=True))


class _Method(Struct, frozen=True):
    name: str
    result: Type = VOID
    parameters: tuple[Parameter, ...] = ()
    const: bool = False
    rule: Rule = NO_RULE


def bind_standard_members(inventory: Inventory, record: Record) -> Findings:
    if is_future(record.type):
        yield from _bind_methods(inventory, record, _of_future(record.type))
    elif inventory.selection.classes[record.type.name]:
        for base in (base.type for base in record.bases if base.public and base.type.is_standard):
            yield from _bind_methods(inventory, record, _of_container(base, like(inventory.rules, base)))
            for name, type in (
                zip(("first", "second"), base.parts, strict=False) if base.template == "std::pair" else ()
            ):
                field = Variable(name=name, scope=record.type.name, type=type, field=True)
                if not any(member.name == name for member in record.members):
                    yield from if_possible(bind_variable(inventory, field, inventory.key(record)))


def _bind_methods(inventory: Inventory, record: Record, methods: Iterable[_Method]) -> Findings:
    for method in methods:
        if method.name not in record.method_names or record.type.is_standard:
            yield from if_possible(_bind_method(inventory, record, method))


def _bind_method(inventory: Inventory, record: Record, method: _Method) -> Findings:
    function = Function(
        name=method.name,
        scope=record.type.name,
        role="method",
        result=method.result,
        parameters=method.parameters,
        const=method.const,
    )
    if method.name == "operator[]":
        yield from (
            one for one in bind_operator(inventory, function, record.type, rule=method.rule) if isinstance(one, Member)
        )
        return
    call = Call(
        function=function,
        scope=inventory.key(record),
        verb=Verb.METHOD,
        name=method.name,
        callee=Callee(Invocation.METHOD, Name(method.name)),
        this=this_of(record.type, method.const),
        rule=method.rule,
    )
    yield from bind_call(inventory, call)
    if method.name == "size":
        yield from bind_call(inventory, replace(call, name="__len__"))


def _of_future(type: Type) -> Iterator[_Method]:
    has_state = Check(require="self.valid()", message="the future has no result, or that has been taken")
    waiting = Rule(match="", release_gil=True, before=[has_state])
    yield _Method("get", type.target, rule=waiting)
    yield _Method("wait", const=True, rule=waiting)
    yield _Method("valid", BOOL, const=True)


def _of_container(type: Type, kind: Like | None) -> Iterator[_Method]:
    if kind not in (*SEQUENCES, Like.MAP, Like.SET, Like.STRING) or not type.parts:
        return
    yield _Method("size", SIZE, const=True)
    yield _Method("empty", BOOL, const=True)
    if kind is not Like.ARRAY:
        yield _Method("clear", rule=_SHIFTS)
    if kind is Like.STRING:
        yield _Method("c_str", type.target.with_const(True).pointer(), const=True)
        yield _Method("length", SIZE, const=True)
    elif kind in SEQUENCES:
        yield from _of_sequence(type.target, kind)
    else:
        yield from _of_keyed(type, kind)


def _of_sequence(item: Type, kind: Like) -> Iterator[_Method]:
    index = (Parameter("index", SIZE),)
    for const in (False, True):
        reference = item.with_const(const).reference()
        yield from (
            _Method(name, reference, (), const, Rule(match="", before=[_NOT_EMPTY])) for name in ("front", "back")
        )
        if kind is not Like.LIST:
            yield _Method("at", reference, index, const)
            yield _Method("operator[]", reference, index, const, Rule(match="", before=[_IN_RANGE]))
    if kind is not Like.ARRAY:
        yield _Method("push_back", VOID, (Parameter("item", item.with_const(True).reference()),), rule=_CHANGES)
        yield _Method("pop_back", rule=replace(_SHIFTS, before=[_NOT_EMPTY]))
        yield _Method("resize", VOID, (Parameter("size", SIZE),), rule=_SHIFTS)


def _of_keyed(type: Type, kind: Like) -> Iterator[_Method]:
    key = (Parameter("key", type.parts[0].with_const(True).reference()),)
    yield _Method("count", SIZE, key, const=True)
    yield _Method("erase", SIZE, key, rule=_SHIFTS)
    if kind is Like.SET:
        yield _Method("insert", VOID, key)
        return
    yield _Method("operator[]", type.parts[1].reference(), key)
    yield from (_Method("at", type.parts[1].with_const(const).reference(), key, const) for const in (False, True))
