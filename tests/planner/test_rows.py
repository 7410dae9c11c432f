import pytest
from bindwright.model import Default, instance_of
from bindwright.plan.data.tables import Table
from bindwright.plan.members import overloads
from bindwright.plan.survey.instances import Instance
from bindwright.render.annotations import plain
from bindwright.render.cpp.pieces import Definitions
from bindwright.render.cpp.specs import entries
from bindwright.vocabulary import TableKind
from msgspec.structs import replace
from planning import BOOL, CHAR, DOUBLE, INT, ITEM, SIZE, STRING, const, function, rows_of

NUMBERS = const(DOUBLE).pointer()


def specs(rows):
    table = Table(kind=TableKind.NAMESPACE, key=".", rows=tuple(rows))
    return [spec for spec, _ in entries(table)][1:]


@pytest.mark.parametrize(
    ("declared", "rule", "expected"),
    [
        (function(returns=INT, x=DOUBLE), "", ["def f(x: f64) -> i32"]),
        (function(text=const(STRING).reference()), "", ["def f(text: string ref const)"]),
        (function(item=const(ITEM).pointer()), "", ["def f(item: Item ptr const)"]),
        (
            function(item=const(ITEM).pointer()),
            "params.item.nullable = false",
            ["def f(item: Item ptr const non_null)"],
        ),
        (function(returns=ITEM.pointer()), "result.owned = true", ["def f() -> Item ptr owned"]),
        (function(returns=STRING), "bytes = true", ["def f() -> string bytes"]),
        (function(n=(INT, Default("3", True, 3))), "", ["def f(n: i32 default=3)"]),
        (function(c=(CHAR, Default("' '", True, 32))), "", ["def f(c: char default='%20')"]),
        (
            function(item=(ITEM, Default("::Item()")), n=(INT, Default("1", True, 1))),
            "",
            ["def f(item: Item const optional, n: i32 default=1)", "+default 1() -> Item"],
        ),
        (
            function(values=NUMBERS, size=SIZE),
            'params.values.count = "size"',
            ["def f(values: f64 const buffer link=2, size: u64 optional count)"],
        ),
        (
            function(size=SIZE, values=NUMBERS),
            'params.values.count = "size"',
            [
                "def f(size: u64 count, values: f64 const buffer link=1)",
                "def f(size: u64 hidden count, values: f64 const buffer link=1)",
            ],
        ),
    ],
)
def test_rows(declared, rule, expected):
    assert specs(rows_of(declared, rule=rule)) == expected


def test_a_tag_moves_every_slot_after_it():
    template = function(values=NUMBERS, size=SIZE, unit=(STRING, Default("::unit()")), type=(INT, Default("::two()")))
    instance = replace(template, is_instance=True, template_arguments="<Item>")
    found = {instance.id: [Instance(instance, template, (ITEM,))]}
    row, by_subscript = rows_of(instance, rule='params.values.count = "size"', instances=found)
    assert by_subscript.needs_subscript and by_subscript.thunk == row.thunk
    assert specs([row]) == [
        "def f(type_: Item tag, values: f64 const buffer link=3, size: u64 optional count, unit: string optional, "
        "type: i32 optional)",
        "+default 4() -> string",
    ]
    lines = [line.strip() for line in Definitions().text(row.thunk).splitlines()]
    assert lines[1:3] == [
        "if (bw_slots[0].n == 3) {",
        "::f<::Item>(static_cast<const double*>(bw_slots[2].p), static_cast<unsigned long>(bw_slots[3].u));",
    ]


def test_overloads_are_ordered_and_twins_dropped():
    types = [const(STRING).reference(), DOUBLE, STRING, INT, BOOL, const(ITEM).reference()]
    rows, twins = overloads.ordered(rows_of(*(function(x=type) for type in types)), ())
    assert [row.parameters[0].key for row in rows] == ["Item", "bool", "i32", "f64", "string"]
    assert {key: verdict.reason for key, verdict in twins.items()} == {
        "function f(const std::string &)": "in Python it is the same as f(std::string)"
    }


def test_only_the_values_of_a_mapping_become_bytes():
    (row,) = rows_of(function(returns=instance_of("std::map", STRING, STRING)), rule='bytes = "values"')
    assert plain(row.returns) == "dict[str, bytes]"
