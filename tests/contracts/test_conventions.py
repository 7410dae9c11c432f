"""Which names, with which types, make a number the length of a pointer, and a pointer an output."""

import pytest
from bindwright.contracts.conventions import find_counts, may_receive_one_number
from bindwright.model import CHAR, SIZE, VOID, Kind, Parameter, Type

INT, DOUBLE = Type(Kind.INT, "int", size=4, signed=True), Type(Kind.FLOAT, "double", size=8)
TYPES = {
    "int": INT,
    "size_t": SIZE,
    "ssize_t": Type(Kind.INT, "long", size=8, signed=True),
    "char**": CHAR.pointer().pointer(),
    "int*": INT.pointer(),
    "double*": DOUBLE.pointer(),
    "void*": VOID.pointer(),
    "text": CHAR.with_const(True).pointer(),
    "Thing*": Type(Kind.RECORD, "Thing").pointer(),
    "constant": Type(Kind.RECORD, "Thing", const=True).pointer(),
    "float*": Type(Kind.FLOAT, "float", size=4).pointer(),
}


@pytest.mark.parametrize(
    ("written", "counts"),
    [
        ("text data, size_t len", {0: 1}),
        ("Thing* parts, int nparts", {0: 1}),
        ("void* dst, size_t dstCapacity", {0: 1}),
        ("int* id_count, int* ids", {1: 0}),
        ("double* a, double* b, int n", {0: 2, 1: 2}),
        ("int* table_count, int* table_tags", {1: 0}),
        ("text text, ssize_t max_len", {0: 1}),
        ("text text, size_t max_len", {}),
        ("int count, char** names", {1: 0}),
        ("int size, char** type", {}),
        ("int* values, int max_values", {0: 1}),
        ("int* values, int max_value", {}),
        ("int* values, size_t max_threads", {}),
        ("text font, int font_size", {}),
        ("Thing* thing, size_t size", {}),
        ("void* buffer, int* len", {0: 1}),
        ("text path, size_t size", {}),
        ("Thing* options, int count", {}),
        ("double* balance, int account", {}),
        ("double* weights, int num_threads", {}),
        ("void* user_data, size_t size", {}),
        ("constant p, size_t n", {0: 1}),
        ("constant, size_t", {}),
    ],
)
def test_counts(written, counts):
    assert find_counts(parameters(written)) == counts


@pytest.mark.parametrize(
    ("written", "outputs"),
    [
        ("int* width, int* height", [0, 1]),
        ("Thing* thing, double* x, double* y", [1, 2]),
        ("int* major, int* minor", [0, 1]),
        ("int* num_items", [0]),
        ("size_t size, char** text, int* length", [2]),
        ("int n, double* x", []),
        ("int* sizes", []),
        ("int* count_per_row", []),
        ("float* result", []),
        ("int*", []),
    ],
)
def test_outputs(written, outputs):
    given = parameters(written)
    pointers = (at for at, one in enumerate(given) if one.type.kind is Kind.POINTER)
    assert [at for at in pointers if may_receive_one_number(given, at)] == outputs


def parameters(written):
    triples = (parameter.partition(" ") for parameter in written.split(", "))
    return [Parameter(name, TYPES[type]) for type, _, name in triples]
