"""Types that a pybind11 type caster converts."""

from bindwright.model import Type
from bindwright.plan import eigen
from bindwright.plan.data import type_code
from bindwright.plan.data.annotations import Annotation, Form
from bindwright.plan.data.uses import READ, Need
from bindwright.plan.data.values import Value
from bindwright.plan.families.common import Draft
from bindwright.plan.inventory import Inventory
from bindwright.preset.schema import Caster
from bindwright.vocabulary import Operation, TableKind


def by_caster(inventory: Inventory, type: Type, caster: Caster) -> Value:
    draft = Draft(inventory, TableKind.CASTER, type_code.Caster(type))
    draft.includes += ["bindwright/caster.h", caster.header]
    draft.rows.append(draft.operations.optional(Operation.NEW, Need.IN))
    # Only the real compiler sees the rest: reading pybind11 would double the time of a small build.
    if not eigen.is_only_a_result(type):
        draft.rows.append(draft.operations.trusted(Operation.LOAD, Need.IN, essential=True))
        draft.rows.append(draft.operations.trusted(Operation.UNLOAD, Need.IN))
    draft.rows.append(draft.operations.trusted(Operation.CAST, READ, essential=True))
    accepts = eigen.ACCEPTS if caster is eigen.CASTER else caster.annotation
    return draft.value(
        [], [], accepts=Annotation(Form.WRITTEN, accepts), gives=Annotation(Form.WRITTEN, caster.annotation)
    )
