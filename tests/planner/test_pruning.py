from bindwright.model import instance_of
from bindwright.plan.assembly import assemble
from bindwright.plan.data.outcomes import Outcome, Unbindable
from bindwright.plan.data.rows import OperationRow
from bindwright.plan.data.tables import NO_TYPE_FLAGS, Plan
from bindwright.plan.members.classes import class_table
from bindwright.plan.members.functions import bind_free_functions
from bindwright.plan.pruning import prune
from bindwright.vocabulary import Operation
from planning import INT, ITEM, STRING, const, function, inventory_of

ITEMS, WORDS = instance_of("std::vector", ITEM), instance_of("std::vector", STRING)
FUNCTIONS = [
    function("f_items", ITEMS),
    function("f_words", words=const(WORDS).reference()),
    function("f_number", INT),
]
BROKEN = Unbindable("it is broken")


def plan():
    inventory = inventory_of(FUNCTIONS)
    findings = [class_table(inventory, inventory.classes[0], ""), *bind_free_functions(inventory, FUNCTIONS)]
    return Plan(
        module="m",
        umbrella="",
        headers=(),
        tables=assemble(inventory, findings, NO_TYPE_FLAGS)[0],
        runtime_needs={},
        outcomes={one.key: Outcome(one) for one in FUNCTIONS},
        status_errors=[],
        prerequisites=[],
        warnings=[],
    )


def operations(plan, key):
    rows = (row for table in plan.tables if table.key == key for row in table.rows if isinstance(row, OperationRow))
    return {row.operation: row.thunk.name for row in rows}


def skips(plan):
    return {one.declaration.name: one.skip.reason for one in plan.outcomes.values() if one.skip}


def test_a_container_gets_only_what_its_uses_call_for():
    pruned = prune(plan(), {})
    result, argument = operations(pruned, "vector<Item>").keys(), operations(pruned, "vector<string>").keys()
    assert Operation.EACH in result - argument
    assert Operation.APPEND in argument - result
    assert Operation.ERASE not in result | argument
    assert not skips(pruned)


def test_a_lost_type_takes_with_it_all_that_names_it():
    pruned = prune(plan(), {operations(plan(), "Item")[Operation.TYPE]: BROKEN})
    assert skips(pruned) == {"f_items": "`std::vector<Item>`: `Item`: it is broken"}
    assert {table.key for table in pruned.tables} == {".", "vector<string>"}


def test_a_type_does_without_an_optional_operation():
    pruned = prune(plan(), {operations(plan(), "vector<string>")[Operation.RESERVE]: BROKEN})
    assert Operation.RESERVE not in operations(pruned, "vector<string>")
    assert not skips(pruned)


def test_what_only_a_lost_function_used_goes_too():
    row = next(row for table in plan().tables for row in table.rows if row.name == "f_words")
    pruned = prune(plan(), {row.thunk.name: BROKEN})
    assert skips(pruned) == {"f_words": "it is broken"}
    assert not operations(pruned, "vector<string>")
