"""Classes are composed at random from fields and their methods, and bound with no rules. drive_classes.py uses them."""

import json
from pathlib import Path
from random import Random

import pytest
from running import bindwright
from sanitizers import BUILD_ENV, run_sanitized

PRELUDE = """
#include <algorithm>
#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>
struct Item {
  explicit Item(int id) : id(id) { ++alive; }
  Item(const Item& other) : id(other.id) { ++alive; }
  Item& operator=(const Item&) = default;
  ~Item() { --alive; }
  int id;
  static inline int alive = 0;
};
"""

# For each kind of field: its type, and its methods as (result, name, parameters, body). `F` is the field.
KINDS = {
    "vector": (
        "std::vector<Item>",
        [
            ("Item&", "add", "int id", "F.emplace_back(id); return F.back();"),
            ("Item&", "at", "int index", "return F[index];"),
            ("void", "reserve", "int size", "F.reserve(size);"),
            ("void", "pop", "", "F.pop_back();"),
            ("void", "erase", "int index", "F.erase(F.begin() + index);"),
            ("void", "clear", "", "F.clear();"),
            ("std::uintptr_t", "address", "", "return reinterpret_cast<std::uintptr_t>(F.data());"),
        ],
    ),
    "deque": (
        "std::deque<Item>",
        [
            ("Item&", "add", "int id", "return F.emplace_back(id);"),
            ("void", "drop_first", "", "F.pop_front();"),
            ("void", "clear", "", "F.clear();"),
        ],
    ),
    "list": (
        "std::list<Item>",
        [
            ("Item*", "add", "int id", "F.push_back(Item(id)); return &F.back();"),
            ("void", "remove", "int id", "F.remove_if([id](const Item& item) { return item.id == id; });"),
            ("void", "clear", "", "F.clear();"),
        ],
    ),
    "map": (
        "std::map<int, Item>",
        [
            ("Item&", "add", "int id", "return F.try_emplace(id, id).first->second;"),
            ("void", "remove", "int id", "F.erase(id);"),
            ("void", "clear", "", "F.clear();"),
        ],
    ),
    "owners": (
        "std::vector<std::unique_ptr<Item>>",
        [
            ("Item*", "add", "int id", "F.push_back(std::make_unique<Item>(id)); return F.back().get();"),
            ("void", "adopt", "Item* item", "F.emplace_back(item);"),
            ("void", "erase", "int index", "F.erase(F.begin() + index);"),
            ("void", "clear", "", "F.clear();"),
        ],
    ),
    "unique": (
        "std::unique_ptr<Item>",
        [
            ("Item*", "make", "int id", "F.reset(new Item(id)); return F.get();"),
            ("Item*", "release", "", "return F.release();"),
            ("void", "clear", "", "F.reset();"),
        ],
    ),
    "pointer": (
        "const Item*",
        [
            ("void", "point", "const Item* item", "F = item;"),
            ("int", "read", "", "return F ? F->id : -1;"),
        ],
    ),
    "pointers": (
        "std::vector<Item*>",
        [
            ("void", "watch", "Item* item", "F.push_back(item);"),
            ("void", "unwatch", "Item* item", "F.erase(std::remove(F.begin(), F.end(), item), F.end());"),
            ("int", "read", "", "int sum = 0; for (Item* item : F) sum += item->id; return sum;"),
        ],
    ),
    "label": (
        "std::string_view",
        [
            ("void", "label", "std::string_view text", "F = text;"),
            ("std::string", "read", "", "return std::string(F);"),
        ],
    ),
}


def method(random, field, result, name, parameters, body):
    """Return its public and its private C++, written in one of several ways."""
    head = f"{result} {name}_{field}({parameters})"
    arguments = parameters.rpartition(" ")[2]
    match random.choice(["direct", "alias", "helper"]):
        case "direct":
            return f"{head} {{ {body.replace('F', field)} }}", ""
        case "alias":
            return f"{head} {{ auto& alias = this->{field}; {body.replace('F', 'alias')} }}", ""
        case "helper":
            helper = f"{result} really_{name}_{field}({parameters}) {{ {body.replace('F', field)} }}"
            return f"{head} {{ return really_{name}_{field}({arguments}); }}", helper


def compose(random, name, kinds):
    """Return a class's C++. Its members may be in a base class, which may be a template."""
    public, private = [], []
    for field, kind in kinds.items():
        type, methods = KINDS[kind]
        private.append(f"{type} {field}{{}};")
        for shown, hidden in (method(random, field, *parts) for parts in methods):
            public.append(shown)
            private.append(hidden)
    members = (
        "{\n public:\n  " + "\n  ".join(public) + "\n private:\n  " + "\n  ".join(filter(None, private)) + "\n};\n"
    )
    return random.choice(
        [
            f"class {name} {members}",
            f"class {name}Base {members}struct {name} : {name}Base {{}};\n",
            f"template <class Item> class {name}Of {members}using {name} = {name}Of<Item>;\n",
        ]
    )


@pytest.mark.system
@pytest.mark.parametrize("seed", range(2))
def test_random_classes_under_sanitizers(tmp_path, seed):
    random = Random(seed)
    kinds = random.sample(list(KINDS) * 2, 2 * len(KINDS))
    classes = {f"Class{at}": {f"f{n}": kind for n, kind in enumerate(kinds[at::6])} for at in range(6)}
    (tmp_path / "composed.h").write_text(PRELUDE + "".join(compose(random, *pair) for pair in classes.items()))
    bindwright("build", tmp_path / "composed.h", "--out", tmp_path, env=BUILD_ENV)
    run_sanitized(Path(__file__).with_name("drive_classes.py"), tmp_path, arguments=[str(seed), json.dumps(classes)])
