"""Declarations made by hand, for the planner's tests that need neither libclang nor a compiler."""

import tomllib

import msgspec
from bindwright.contracts.stage import infer_contracts
from bindwright.evidence import Shape
from bindwright.model import BOOL, CHAR, SIZE, STRING, VOID, Function, Kind, Name, Parameter, Record, Type
from bindwright.plan import families
from bindwright.plan.hierarchy import Hierarchy
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Member
from bindwright.plan.members.functions import bind_free_functions
from bindwright.plan.rules import RuleBook, for_parameter
from bindwright.plan.survey.abilities import Abilities
from bindwright.plan.survey.names import Names
from bindwright.plan.survey.selection import Selection
from bindwright.preset.loading import PlacedRule
from bindwright.preset.schema import Rule

__all__ = ["BOOL", "CHAR", "SIZE", "STRING", "VOID"]

INT = Type(Kind.INT, "int", size=4, signed=True)
DOUBLE = Type(Kind.FLOAT, "double", size=8)
ORDINARY = Abilities(
    destructible=True, quiet_destructor=True, copyable=True, movable=True, default_constructible=True, assignable=True
)


def class_type(name):
    return Type(Kind.RECORD, name, declared=Name(name))


ITEM = class_type("Item")


def const(type):
    return type.with_const(True)


def function(name="f", returns=VOID, **parameters):
    """Each keyword is a parameter: its type, or its type and its default."""
    listed = (
        Parameter(own, *given) if isinstance(given, tuple) else Parameter(own, given)
        for own, given in parameters.items()
    )
    return Function(name=name, scope="", role="function", result=returns, parameters=tuple(listed))


class NothingToRead:
    """The evidence of declarations that no file holds."""

    def __getattr__(self, question):
        return lambda *arguments: {"attributes": (), "comments": (), "shape": Shape()}.get(question)


class NoFields:
    """The one question that planning a class asks of the compiler."""

    def layout(self, type):
        return []


def inventory_of(declarations, rule="", instances=None):
    """`rule` is the TOML of one that matches every function. The one class is ITEM."""
    rules = [PlacedRule(msgspec.convert({"match": "f*", **tomllib.loads(rule)}, Rule), "test", False)]
    hierarchy = Hierarchy(declarations)
    hierarchy.add([Record(name="Item", scope="", type=ITEM)])
    selection = Selection(
        hierarchy=hierarchy,
        rules=RuleBook(rules, hierarchy),
        classes={"Item": True},
        free=list(declarations),
        instances=instances or {},
    )
    return Inventory(
        compiler=NoFields(),
        selection=selection,
        contracts=infer_contracts(selection.declarations, NothingToRead(), selection.rules.of, for_parameter),
        abilities={"Item": ORDINARY},
        names=Names(selection, declarations, None, {}),
        imported={},
        symbols=(),
        macros=(),
        has_pointer_api=False,
        describe=families.describe,
    )


def rows_of(*functions, rule="", instances=None):
    findings = bind_free_functions(inventory_of(functions, rule, instances), functions)
    return [finding.row for finding in findings if isinstance(finding, Member)]
