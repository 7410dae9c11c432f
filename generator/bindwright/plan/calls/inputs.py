"""Parameters that C++ only reads, and streams."""

from clang.cindex import Type

from bindwright.model import STRING, Kind
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.context import Context
from bindwright.plan.tables import Unbindable
from bindwright.plan.values import Travel

STREAMS = ("std::basic_istream<char>", "std::basic_ostream<char>")


def read_only(context: Context, site: Site, type: Type) -> Argument:
    """Plan a value, a const reference or an rvalue reference."""
    value, slot = context.value(type.referent), site.slot
    if value.travel is not Travel.ADDRESS:
        argument = site.passing(value, value.take(slot))
        if type.kind is Kind.REFERENCE:
            # A result may refer to it, so it has to last as long as the thunk.
            argument.before = [f"const auto {site.variable} = {argument.expression};"]
            argument.expression = site.variable
        return argument
    if type.kind is Kind.REFERENCE:
        return site.passing(value, value.place(slot, const=True), ["ref", "const"])
    if value.family != "class":
        return site.passing(value, value.take(slot))
    if not value.copyable and not value.movable:
        raise Unbindable(f"`{value.cpp}` can be neither copied nor moved into it")
    if value.copyable and not site.rule.consumed:
        copy = value.take(slot) if type.kind is not Kind.RVALUE else f"bwrt::Same<{value.cpp}>({value.take(slot)})"
        return site.passing(value, copy, ["const"])
    return site.passing(value, f"bwrt::move({value.place(slot)})", ["moved"])


def pointer_to_copy(context: Context, site: Site, target: Type) -> Argument:
    value = context.value(target)
    argument = site.passing(value, f"&{site.variable}")
    argument.before = [f"{value.cpp} {site.variable} = {value.take(site.slot)};"]
    return argument


def stream(context: Context, site: Site, type: Type) -> Argument:
    """An input stream is passed as its text. An output stream's text is returned."""
    value, is_input = context.value(STRING), "istream" in type.target.name
    text, variable = value.place(site.slot), site.variable
    argument = site.passing(value, "&" * (type.kind is Kind.POINTER) + variable, [] if is_input else ["out"])
    argument.includes = ("sstream",)
    if is_input:
        argument.before, argument.rank = [f"std::istringstream {variable}({text});"], 48
    else:
        argument.before, argument.after = [f"std::ostringstream {variable};"], [f"{text} = {variable}.str();"]
        argument.output = value.gives
    return argument
