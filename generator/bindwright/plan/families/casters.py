"""Types that a pybind11 type caster converts."""

from bindwright.model import Type
from bindwright.plan.context import Context
from bindwright.plan.families.common import new_table, table_value
from bindwright.plan.tables import READ, Need
from bindwright.plan.values import Value
from bindwright.preset.schema import Caster

_ARRAY = Caster(header="pybind11/eigen.h", annotation="numpy.typing.NDArray[typing.Any]")
_STANDARD = {
    **dict.fromkeys(("Eigen::Matrix", "Eigen::Array", "Eigen::Ref", "Eigen::Map"), _ARRAY),
    "std::complex": Caster(header="pybind11/complex.h", annotation="complex"),
    "std::chrono::duration": Caster(header="pybind11/chrono.h", annotation="datetime.timedelta"),
    "std::chrono::time_point": Caster(header="pybind11/chrono.h", annotation="typing.Any"),
}


def caster_of(context: Context, type: Type) -> Caster | None:
    return context.rules.of_type(type).caster or _STANDARD.get(type.template)


def by_caster(context: Context, type: Type, caster: Caster) -> Value:
    table = new_table(context, "caster", type, {})
    table.includes = ("bindwright/caster.h", caster.header)
    table.operation("new", f"bw[0].p = new {type.name}();", Need.IN)
    if type.template != "Eigen::Map":
        table.operation("load", f"bwrt::Caster<{type.name}>::load(bw);", Need.IN, essential=True)
        table.operation("unload", f"bwrt::Caster<{type.name}>::unload(bw);", Need.IN, form="deleter")
    table.operation("cast", f"bwrt::Caster<{type.name}>::cast(bw);", READ, essential=True)
    # Only the real compiler sees these: reading pybind11 would double the time of a small build.
    for entry in table.entries:
        entry.verified = "bwrt::Caster" in entry.body
    accepts = "numpy.typing.ArrayLike" if caster is _ARRAY else caster.annotation
    return table_value(table, [], accepts, caster.annotation)
