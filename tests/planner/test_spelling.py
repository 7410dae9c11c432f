import pytest
from bindwright.cpp_text import from_global_scope, last_arguments, mentions, split_arguments
from bindwright.model import Kind, Name, Type, instance_of
from bindwright.plan.python_names import with_arguments
from bindwright.render.cpp.layout import WIDTH, lay_out
from bindwright.spelling import spell
from msgspec.structs import replace
from planning import CHAR, INT, ITEM, STRING, VOID, const
from running import ROOT

ROW = Type(Kind.ARRAY, "int[3]", parts=(INT,), size=3)
PROTOTYPE = Type(Kind.FUNCTION, "void (Item &)", parts=(VOID, ITEM.reference()))
VECTOR = instance_of("std::vector", ITEM)


@pytest.mark.parametrize(
    ("type", "spelled"),
    [
        (const(CHAR).pointer(), "const char*"),
        (const(const(ITEM).pointer()).reference(), "const ::Item* const&"),
        (instance_of("std::map", STRING, VECTOR), "::std::map<::std::string, ::std::vector<::Item>>"),
        (const(ROW).pointer(), "bwrt::Same<const int[3]>*"),
        (PROTOTYPE.pointer(), "bwrt::Same<void(::Item&)>*"),
        (replace(PROTOTYPE, variadic=True, qualifiers=" noexcept"), "bwrt::Same<void(::Item&, ...) noexcept>"),
        (replace(ITEM, declared=Name("Node", VECTOR)), "::std::vector<::Item>::Node"),
        (replace(ITEM, declared=Name("Split", arguments=("','", ITEM))), "::Split<',', ::Item>"),
        (replace(ITEM, keyword="struct"), "bwrt::Same<struct ::Item>"),
        (replace(ITEM, declared=Name("Item", is_macro=True)), "bwrt::Same<::Item>"),
        (replace(ITEM, declared=Name("at", ITEM), keyword="decltype"), "decltype(::Item::at)"),
    ],
)
def test_types(type, spelled):
    assert spell(type) == spelled


@pytest.mark.parametrize(
    "arguments",
    [[], ["int"], ["','", "'>'"], ["'\\''", '"a, b"'], ["A<B, '<'>", "void (int, char)"], ["auto (int) -> int", "'('"]],
)
def test_arguments_are_split_outside_literals(arguments):
    assert split_arguments(", ".join(arguments)) == arguments
    assert last_arguments(f"Outer<'>'>::Inner<{', '.join(arguments)}>") == arguments


def test_names_in_text():
    assert from_global_scope("(ns::Axis)7 + L'x' + sizeof(unsigned)") == "(::ns::Axis)7 + L'x' + sizeof(unsigned)"
    assert mentions("n > 0", "n")
    assert not any(mentions(text, "n") for text in ("self.n", "p->n", "ns::n", '"n"', "name"))


def test_instances_have_names_of_their_own():
    names = [with_arguments("Box", text) for text in ("<int, ns::Item>", "<1>", "<-1>", "<'a'>", "<','>", "<'\\''>")]
    assert names == ["Box_int_Item", "Box_1", "Box_minus_1", "Box_a", "Box_x2C", "Box_x27"]


def test_layout_indents_by_braces():
    assert lay_out("  a {\n\nb;\n     } else {\nc;\n}") == "a {\n  b;\n} else {\n  c;\n}"


def test_layout_folds_without_changing_the_text():
    words = [f"word{number}, " for number in range(60)]
    folded = lay_out(f'call({"".join(words)}"{"".join(words)}");').splitlines()
    assert len(folded) > 6 and max(map(len, folded)) <= WIDTH
    joined = " ".join(line.strip() for line in folded).replace('" "', "")
    assert joined == f'call({"".join(words)}"{"".join(words)}");'


def test_the_example_can_be_read():
    sources = list((ROOT / "generated" / "example").rglob("*.cc"))
    assert sources and max(len(line) for path in sources for line in path.read_text().splitlines()) <= 160
