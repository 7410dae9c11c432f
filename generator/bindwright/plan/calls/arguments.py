"""Finds the part that each parameter plays, and has it planned as that."""

from collections.abc import Sequence

from bindwright.model import CHAR, Function, Kind, Type
from bindwright.plan.calls import buffers, c_callbacks, inputs, pointers
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.calls.outputs import Forms, forms_of, is_ruled_capacity
from bindwright.plan.data import hints
from bindwright.plan.data.annotations import CALLABLE, ELLIPSIS
from bindwright.plan.data.call_code import Passing
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.data.uses import flags_where
from bindwright.plan.data.values import COLLECTIONS
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import STREAMS
from bindwright.vocabulary import UseFlag


def plan_arguments(inventory: Inventory, function: Function, sites: Sequence[Site]) -> list[Forms]:
    planner, planned = _Planner(inventory, function, sites), []
    for site in sites:
        try:
            planned.append(forms_of(inventory, site, planner.plan))
        except Unbindable as verdict:
            if site.parameter.default is None:
                raise verdict.within(f"parameter `{site.name}`") from None
            # C++ supplies the defaults from here on.
            break
    return planned


class _Planner:
    def __init__(self, inventory: Inventory, function: Function, sites: Sequence[Site]) -> None:
        self._inventory, self._function = inventory, function
        self._begins = {site.rule.end: site.name for site in sites if site.has_end}
        self._callbacks = {site.rule.user_data: site.name for site in sites if site.rule.user_data}
        self._counted = [site for site in sites if site.count]

    def plan(self, site: Site) -> Argument:
        written = site.parameter.type
        if site.rule.value is not None:
            return site.hidden(Passing.WRITTEN, written=site.rule.value)
        if site.name in self._begins:
            return site.hidden(Passing.END, type=written.target, partner=self._begins[site.name])
        if site.name in self._callbacks:
            return site.hidden(Passing.USER_DATA, partner=self._callbacks[site.name])
        type = self._ruled_type(site)
        argument = self._of_type(site, type)
        if type is not written:
            argument = argument.with_code(cast=written)
        if site.rule.format and self._function.variadic:
            argument = argument.refusing_none().with_code(is_format=True)
        if callables := [
            one for one in argument.accepts.choices if one.is_a(CALLABLE) and one.arguments[0] != ELLIPSIS
        ]:
            argument = argument.with_use(arity=len(callables[0].arguments[0].arguments))
        if self._can_be_filled_in(site):
            argument = argument.plus(UseFlag.COUNT)
        return _with_effects(site, argument.refusing_none() if _refuses_null(site) else argument)

    def _can_be_filled_in(self, count: Site) -> bool:
        """Say whether it is a count that Python may leave out, for the length of its buffers to take its place."""
        buffers = [site for site in self._counted if site.count == count.name]
        is_capacity = any(is_ruled_capacity(site) for site in buffers)
        keeps_its_default = count.parameter.default is not None and all("count" in site.inferred for site in buffers)
        return bool(buffers) and not is_capacity and not keeps_its_default

    def _ruled_type(self, site: Site) -> Type:
        type = self._inventory.selection.casts[site.rule.cast] if site.rule.cast else site.parameter.type
        if site.rule.text and type.kind is Kind.POINTER and type.target.kind is Kind.POINTER:
            return CHAR.with_const(type.target.target.const).pointer().with_const(type.target.const).pointer()
        if site.rule.const is None or not (type.is_reference or type.kind is Kind.POINTER):
            return type
        target = type.target.with_const(site.rule.const)
        return target.reference() if type.is_reference else target.pointer()

    def _of_type(self, site: Site, type: Type) -> Argument:
        inventory, rule = self._inventory, site.rule
        if "__va_list_tag" in type.name:
            raise Unbindable("it takes a va_list", hints.ADAPTER, Cause.VARIADIC)
        if site.name in self._callbacks.values():
            return c_callbacks.with_user_data(inventory, site, type)
        if type.is_function_pointer:
            return c_callbacks.by_entry_point(inventory, site, type)
        if type.is_reference and type.target.kind is Kind.FUNCTION:
            pointer = c_callbacks.by_entry_point(inventory, site, type.target.pointer())
            return pointer.refusing_none().with_code(is_dereferenced=True)
        is_stream = type.kind in (Kind.POINTER, Kind.REFERENCE) and type.target.name in STREAMS
        if is_stream and (rule.direction or not self._may_keep_a_stream()):
            return inputs.stream(inventory, site, type)
        if type.referent.template == "std::initializer_list":
            return buffers.initializer_list(inventory, site, type.referent)
        if type.is_reference and rule.by == "ptr":
            return (
                pointers.by_pointer(inventory, site, type.target.pointer())
                .refusing_none()
                .with_code(is_dereferenced=True)
            )
        if type.kind is Kind.POINTER and rule.by == "val":
            return inputs.pointer_to_copy(inventory, site, type.target)
        if type.kind is Kind.POINTER:
            return pointers.by_pointer(inventory, site, type)
        if type.is_reference and type.target.kind is Kind.ARRAY:
            return buffers.whole_array(inventory, site, type.target)
        if type.kind is Kind.REFERENCE and not type.target.const:
            return pointers.mutable(inventory, site, type.target, is_pointer=False)
        return inputs.read_only(inventory, site, type)

    def _may_keep_a_stream(self) -> bool:
        """The stream lasts for one call, so it is no use to a class that would hold on to it."""
        held = self._inventory.points_to(self._function.scope)
        return self._function.role == "constructor" or not held.isdisjoint(STREAMS)


def _refuses_null(site: Site) -> bool:
    parameter, rule = site.parameter, site.rule
    if site.name == "self" or rule.by == "ref":
        return True
    is_null_by_default = parameter.default is not None and parameter.default.is_null
    return rule.nullable is False and not is_null_by_default


def _with_effects(site: Site, argument: Argument) -> Argument:
    """Add what a rule says that the call does to an object."""
    rule, value = site.rule, argument.value
    if site.name == "self" and rule.lends is False:
        argument = argument.plus(UseFlag.DETACHED)
    is_wrapped = value is not None and (value.is_object or value.kind in COLLECTIONS)
    if not is_wrapped or argument.use.has(UseFlag.MOVED):
        return argument
    effects = {
        UseFlag.CONSUMED: rule.consumed,
        UseFlag.DESTROYED: rule.destroyed,
        UseFlag.INVALIDATES: rule.invalidates,
    }
    return argument.plus(flags_where(effects))
