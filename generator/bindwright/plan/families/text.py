"""Strings of all kinds."""

from bindwright.model import Kind, Type, instance_of
from bindwright.plan.context import Context
from bindwright.plan.families.common import new_table
from bindwright.plan.families.scalars import number
from bindwright.plan.tables import READ, Need
from bindwright.plan.values import Travel, Value

_CHARS = frozenset({"char"})


def c_string(type: Type) -> Value:
    return Value(
        key="cstr",
        cpp=type.name,
        family="text",
        travel=Travel.POINTER,
        accepts="str | bytes | None",
        gives="str | None",
        rank=42,
        points_to=_CHARS,
    )


def is_wide(pointee: Type) -> bool:
    return pointee.kind is Kind.CHAR and pointee.const and pointee.size > 1


def wide_string(context: Context, unit: Type) -> Value:
    """A `const wchar_t*` crosses in a string of its own kind."""
    value = context.value(instance_of("std::basic_string", unit.with_const(False)))
    context.table(value.key).includes = ("string",)
    return value


def string(context: Context, type: Type) -> Value:
    if type.name in ("std::string", "std::string_view"):
        is_view = type.name.endswith("view")
        return Value(
            key="strview" if is_view else "string",
            cpp=type.name,
            family="text",
            travel=Travel.VIEW if is_view else Travel.ADDRESS,
            accepts="str | bytes",
            gives="str",
            rank=40,
            points_to=_CHARS if is_view else frozenset(),
        )
    return _other_string(context, type)


def _other_string(context: Context, type: Type) -> Value:
    """Any class that is made from a pointer and a size."""
    unit = type.parts[0] if type.parts and type.parts[0].kind is Kind.CHAR and type.parts[0].size > 1 else None
    table = new_table(context, "text", type, {"unit": number(unit)} if unit else {})
    first = f"static_cast<const {unit.name if unit else 'char'}*>(bw[1].p)"
    ruled = context.rules.of_type(type).container
    made, text = f"{first}, bw[1].n", ruled and ruled.text
    accepts, gives = "str | bytes", "str"
    if type.name == "std::filesystem::path":
        table.flags.append("path")
        made, text = f"std::string({made})", "self.string()"
        accepts, gives = "str | os.PathLike[str]", "pathlib.Path"
    elif text:
        made = f"std::string_view({made})"
    if unit:
        table.flags.append("wide")
    read = f"*static_cast<std::string*>(bw[2].p) = {text}" if text else "self"
    table.operation("new", f"bw[0].p = new {type.name}();", Need.IN)
    table.operation("make", f"bw[0].p = new {type.name}({made});", Need.IN, essential=True)
    table.operation(
        "data", f"auto& self = *static_cast<{type.name}*>(bw[1].p); bwrt::text(bw[0], {read});", READ, essential=True
    )
    table.includes = ("string",) if text else ()
    return Value(
        key=table.key,
        cpp=type.name,
        family="text",
        travel=Travel.ADDRESS,
        accepts=accepts,
        gives=gives,
        rank=41,
        has_table=True,
        points_to=_CHARS if "view" in type.name.lower() else frozenset(),
    )
