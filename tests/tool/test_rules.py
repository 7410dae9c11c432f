"""A key of a rule that can have no effect is an error, and one that suits only some of its matches is not."""

import re

from projects import write
from running import bindwright

HEADER = """
    #include <vector>
    namespace ns {
    struct Item { int n = 0; };
    enum Colour { red };
    namespace detail { inline int depth() { return 1; } }
    class Shelf {
      std::vector<Item> items_;
     public:
      int width = 0;
      void add(Item* newItem) { items_.push_back(*newItem); }
      Item& operator[](int i) { return items_[i]; }
      int size() const { return items_.size(); }
      static int most() { return 9; }
    };
    template <class T> struct Box { T value; };
    using Crate = Box<int>;
    inline int pick(const int* values, int total) { return values[total - 1]; }
    inline int pick(double) { return 0; }
    inline int sum(const int* data, int len) { return len ? data[0] : 0; }
    inline int unnamed(const int*, int) { return 0; }
    inline void skim_milk(const int* milk) {}
    inline void fill(long address, int n) {}
    inline void stock(Shelf& shelf, Item* item) {}
    inline int operator+(const Shelf& shelf, const Item* item) { return 0; }
    }
"""

WRONG = {
    'match = "ns::pick", params.valus.nullable = false': ["names no parameter of ns::pick(", "Did you mean values?"],
    'match = "ns::sum", params.2.nullable = false': ["The parameters are data, len.", "count from 0"],
    'match = "ns::sum", params."(const long *)".array = true': ["Did you mean (const int *)"],
    'match = "ns::Shelf::size", params.n.name = "k"': ["There are no parameters"],
    'match = "ns::sum", params.data.count = "lenn"': ["which is not a parameter", "Did you mean len?"],
    'match = "ns::sum", params.data.count = 9': ["which is not a parameter", "use `length`"],
    'match = "ns::sum", params.data.count = "data"': ["not another parameter that is an integer", "It can be len."],
    'match = "ns::sum", params.len.count = "data"': ["is for a pointer", "this is `int`"],
    'match = "ns::sum", params.data.end = "len"': ["not another pointer or object"],
    'match = "ns::sum", result.owned = true': ["`result.owned` is for a pointer"],
    'match = "ns::stock", params.item.kept_by = ["self", "shelve"]': ["'shelve'", "Did you mean shelf?"],
    'match = "ns::sum", opaque = true': ["`opaque` is for a class", "ns::sum, which is a function"],
    'match = "ns::sum", deleter = "free"': ["Did you mean `result.deleter`?"],
    'match = "ns::sum", instances = ["<int>"]': ["is for a template"],
    'match = "ns::sum", read_only = true': ["is for a field or variable"],
    'match = "ns::Shelf::most", self.invalidates = true': ["is for a method"],
    'match = "ns::Shelf", noexcept = true': ["which is a class", '"ns::Shelf::*"'],
    'match = "ns::Shelf::width", before = ["(void)0;"]': ["is for a function"],
    'match = "ns::Colour", properties = true': ["which is an enum"],
    'match = "ns::detail", skip = true': ["which is a namespace", '"ns::detail::**"'],
    'match = "ns::Shelf::add", self.moves = ["ns::Shelf::items"]': ["names no field", "mean ns::Shelf::items_"],
    'match = "ns::Shelf::add", self.shifts = ["Shelf::items_"]': ["names no field", "mean ns::Shelf::items_"],
}
RIGHT = [
    'match = "ns::**", params.data.count = "len", params."(double)".name = "x", properties = true, read_only = true',
    'match = "ns::pick", params."val*".count = 1',
    'match = "ns::unnamed", params.0.count = "arg1"',
    'match = "ns::sum", params.len.name = "how_many", params.data.count = "how_many"',
    'match = "ns::fill", params.address = { cast = "int*", count = "n" }',
    'match = "ns::Shelf", methods = "ns::stock"',
    'match = "ns::stock", self.invalidates = true, params.0.nullable = false',
    'match = "ns::operator+", params.0.nullable = false',
    'match = "ns::Shelf::add", snake_case = true, self.moves = ["ns::Shelf::items_"], self.kept_by = ["new_item"]',
    'match = "ns::Shelf::operator[]", params.index.name = "at"',
    'match = "ns::skim_{what}", params."{what}".nullable = false',
    'match = "ns::Crate", opaque = true',
    'match = "ns::Box", instances = ["<long>"], private = true',
    'match = "ns::detail", name = "space"',
]


def preset(rules):
    """Each rule has a line of its own, from line 4."""
    return 'module = "m"\nheaders = ["m.h"]\nrule = [\n' + "".join(f"  {{ {rule} }},\n" for rule in rules) + "]\n"


def generate(folder, rules, *options, status=0):
    write(folder, {"m.h": HEADER, "bindwright.toml": preset(rules)})
    return bindwright("generate", ".", *options, cwd=folder, status=status)


def test_each_slip_is_named_with_its_line(tmp_path):
    output = generate(tmp_path, WRONG, status=1)
    said = dict(re.findall(r"bindwright\.toml:(\d+): (.*\n.*)", output))
    for line, (rule, expected) in enumerate(WRONG.items(), 4):
        assert all(part in said.get(str(line), "") for part in expected), (rule, said.get(str(line)))


def test_a_key_that_suits_some_matches_is_right(tmp_path):
    assert "warning" not in generate(tmp_path, RIGHT)


def test_a_key_may_be_meant_for_what_was_not_found(tmp_path):
    output = generate(tmp_path, ['match = ["ns::sum", "ns::newer"], params.extra.nullable = false'])
    assert "'ns::newer' matches nothing" in output and "warning: bindwright.toml:4: `params.extra`" in output


def test_rules_are_not_judged_by_part_of_a_library(tmp_path):
    rules = ['match = "ns::*", params.data.count = "len", properties = true']
    assert "warning" not in generate(tmp_path, rules, "--only", "ns::pick")
    write(tmp_path, {"base/bindwright.toml": '[[rule]]\nmatch = "**"\nparams.elsewhere.nullable = false\n'})
    write(tmp_path, {"bindwright.toml": 'inherit = "base"\n' + preset([])})
    assert "warning" not in bindwright("generate", ".", cwd=tmp_path)


def test_a_key_of_params_that_is_no_pattern(tmp_path):
    assert "not valid" in generate(tmp_path, ['match = "ns::sum", params."{a}{a}".array = true'], status=1)
