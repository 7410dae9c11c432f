"""All that the generator knows of Eigen: pybind11 has casters that convert its arrays to and from NumPy's."""

from bindwright.model import Type
from bindwright.preset.schema import Caster

CASTER = Caster(header="pybind11/eigen.h", annotation="numpy.typing.NDArray[typing.Any]")
ACCEPTS = "numpy.typing.ArrayLike"


def is_array(type: Type) -> bool:
    return type.template in ("Eigen::Matrix", "Eigen::Array", "Eigen::Ref", "Eigen::Map")


def changes_in_place(type: Type) -> bool:
    """A `Ref` writes straight to the NumPy array, so nothing has to be returned."""
    return type.template == "Eigen::Ref"


def is_only_a_result(type: Type) -> bool:
    """The caster cannot make a `Map`."""
    return type.template == "Eigen::Map"
