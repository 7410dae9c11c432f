"""Finds the part that each parameter plays, and has it planned as that."""

from clang.cindex import Type

from bindwright.model import Function, Kind, Parameter
from bindwright.plan import counts
from bindwright.plan.calls import c_callbacks, inputs, pointers
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.context import Context
from bindwright.plan.tables import Unbindable
from bindwright.plan.values import COLLECTIONS
from bindwright.preset.schema import ValueRule


def plan_arguments(
    context: Context, function: Function, parameters: list[Parameter], names: list[str], rules: list[ValueRule]
) -> list[Argument]:
    planner, arguments = _Planner(context, function, parameters, names, rules), []
    for site in planner.sites:
        try:
            arguments.append(planner.plan(site))
        except Unbindable as verdict:
            if site.parameter.default is None:
                raise Unbindable(f"parameter `{site.name}`: {verdict.reason}", verdict.hint, verdict.cause) from None
            # C++ supplies the defaults from here on.
            break
    return arguments


class _Planner:
    def __init__(
        self,
        context: Context,
        function: Function,
        parameters: list[Parameter],
        names: list[str],
        rules: list[ValueRule],
    ) -> None:
        self._context = context
        in_constructor = function.role == "constructor"
        # The stream lasts for one call, so it is no use to a class that would hold on to it.
        self._reads_streams = not in_constructor and context.points_to(function.scope).isdisjoint(inputs.STREAMS)
        ruled = {index: rule.count for index, rule in enumerate(rules) if rule.count is not None}
        for index, rule in enumerate(rules):
            if names[index] == "self" or rule.value or rule.by or rule.direction in ("out", "inout"):
                ruled.setdefault(index, False)
        self._ends = {end: begin for end, begin in counts.find_ends(parameters).items() if begin not in ruled}
        links = counts.find_counts(parameters, ruled | dict.fromkeys([*self._ends, *self._ends.values()], False))
        # The capacity of an output is an ordinary number.
        self._counts = set(links.values()) - {count for at, count in links.items() if rules[at].direction == "out"}
        self._callbacks = c_callbacks.find_user_data(parameters, rules, links)
        self.sites = [
            Site(
                index=index,
                name=names[index],
                parameter=parameter,
                rule=rules[index],
                in_constructor=in_constructor,
                count=links.get(index),
                has_end=index + 1 in self._ends,
            )
            for index, parameter in enumerate(parameters)
        ]

    def plan(self, site: Site) -> Argument:
        written = site.parameter.type
        if site.rule.value is not None:
            return site.hidden(site.rule.value)
        if site.index in self._ends:
            begin = self.sites[self._ends[site.index]].slot
            return site.hidden(f"static_cast<{written.name}>({begin}.p) + {begin}.n")
        for callback, data in self._callbacks.items():
            if data == site.index:
                return site.hidden(f"{self.sites[callback].slot}.p")
        type = self._ruled_type(site)
        argument = self._of_type(site, type)
        if type != written:
            argument.expression = f"(bwrt::Same<{written.name}>)({argument.expression})"
        argument.words += ["count"] * (site.index in self._counts)
        _apply_rule(site, argument)
        return argument

    def _ruled_type(self, site: Site) -> Type:
        type = self._context.spelled[site.rule.cast] if site.rule.cast else site.parameter.type
        if site.rule.const is None or not (type.is_reference or type.kind is Kind.POINTER):
            return type
        target = type.target.with_const(site.rule.const)
        return target.reference() if type.is_reference else target.pointer()

    def _of_type(self, site: Site, type: Type) -> Argument:
        context, rule = self._context, site.rule
        if "__va_list_tag" in type.name:
            raise Unbindable("it takes a va_list", "an adapter function with fixed parameters", "variadic")
        if site.index in self._callbacks:
            return c_callbacks.with_user_data(context, site, type)
        is_stream = type.kind in (Kind.POINTER, Kind.REFERENCE) and type.target.name in inputs.STREAMS
        if is_stream and (self._reads_streams or rule.direction):
            return inputs.stream(context, site, type)
        if type.referent.template == "std::initializer_list":
            return pointers.initializer_list(context, site, type.referent)
        if type.is_reference and rule.by == "ptr":
            argument = pointers.by_pointer(context, site, type.target.pointer())
            argument.expression = f"*{argument.expression}"
            argument.refuse_none()
            return argument
        if type.kind is Kind.POINTER and rule.by == "val":
            return inputs.pointer_to_copy(context, site, type.target)
        if type.kind is Kind.POINTER:
            return pointers.by_pointer(context, site, type)
        if type.is_reference and type.target.kind is Kind.ARRAY:
            return pointers.whole_array(context, site, type.target)
        if type.kind is Kind.REFERENCE and not type.target.const:
            return pointers.mutable(context, site, type.target, is_pointer=False)
        return inputs.read_only(context, site, type)


def _apply_rule(site: Site, argument: Argument) -> None:
    parameter, rule = site.parameter, site.rule
    if isinstance(rule.length, str) and "buffer" in argument.words:
        too_short = f'bwrt::fail("ValueError", "the buffer `{argument.name}` is too short");'
        argument.requires = [f"if ({site.slot}.n < static_cast<std::size_t>({rule.length})) {too_short}"]
        argument.words = [word for word in argument.words if not word.startswith("least=")]
    if site.name == "self" and rule.lends is False:
        argument.words.append("detached")
    is_null_by_default = parameter.default is not None and parameter.default.code == "nullptr"
    refuses_null = parameter.non_null or (rule.nullable is False and not is_null_by_default) or rule.by == "ref"
    if site.name == "self" or (refuses_null and not rule.nullable):
        argument.refuse_none()
    if argument.value and argument.value.family in ("class", *COLLECTIONS) and "moved" not in argument.words:
        effects = {"consumed": rule.consumed, "expires": rule.destroyed, "recalls": rule.invalidates}
        argument.words += [word for word, is_set in effects.items() if is_set]
