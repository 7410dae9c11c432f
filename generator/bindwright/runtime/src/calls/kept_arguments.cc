#include "calls/kept_arguments.h"

#include <algorithm>
#include <string>
#include <vector>

#include "lifetimes/keeping.h"
#include "lifetimes/releasing.h"
#include "objects/instances.h"
#include "objects/pybind11_instances.h"
#include "python/capsules.h"
#include "python/errors.h"
#include "tables/contract.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

constexpr std::size_t kSuspiciouslyMany = 1000;
constexpr UseFlags kSearchedFor = UseFlag::IfStored | UseFlag::InFields;

// Calls `visit` with each keeper: an Object, or null for the module. The other kinds go to `visit_other`, which is
// given the instance of a hand-written class, or null for the results.
template <class Visit, class VisitOther>
void for_each_keeper(const Use& use, const LoadedArguments& loaded, Object* own, Visit visit, VisitOther visit_other) {
  if (!use.contract || use.contract->keepers.empty()) {
    bool is_hand_written = !own && !loaded.params.empty() && loaded.params[0].is(UseFlag::Self);
    return is_hand_written ? visit_other(loaded.given[0]) : visit(own);
  }
  for (int slot : use.contract->keepers) {
    PyObject* given = slot > 0 ? loaded.given[slot - 1] : nullptr;
    const Use* parameter = slot > 0 ? &loaded.params[slot - 1] : nullptr;
    if (slot == 0 && loaded.is_construction) {
      visit(own);
    } else if (slot == 0 || (parameter && !given && parameter->is_output())) {
      visit_other(nullptr);
    } else if (Object* object = given ? find_object(given) : nullptr) {
      visit(object);
    } else if (given && parameter->kind == TableKind::Class && PyObject_TypeCheck(given, parameter->type->python)) {
      visit_other(given);
    } else if (given != Py_None || slot == 1) {
      // A C function that is given no context uses a global one.
      visit(nullptr);
    }
  }
}

void add_elements(const Type& type, void* container, std::vector<Memory>& found) {
  if (type.kind != TableKind::Sequence || !type.can(Operation::Data) || !type.can(Operation::Size)) return;
  std::size_t size = std::max(type.parts[0].type->size, type.parts[0].is(UseFlag::Ptr) ? sizeof(void*) : 0);
  std::size_t count = type.run(Operation::Size, slot_of(container)).i;
  found.push_back({type.run(Operation::Data, slot_of(container)).p, count * size});
}

// The memory of `source` that C++ may point into. An empty range stands for memory that is not known.
std::vector<Memory> memory_given(const Use& use, Slot slot, PyObject* source) {
  if (Object* object = find_object(source)) {
    // What a copied object pointed to may be anywhere in the storage of those that it needs.
    bool is_copied = use.kind == TableKind::Class && (use.is(UseFlag::Pointees) || !use.is_indirect());
    if (is_copied || !object->value) return {{object->value, 0}};
    std::vector<Memory> found{object->memory()};
    add_elements(*object->type(), object->value, found);
    if (object->type()->kind != TableKind::Class && found.size() == 1) found[0].size = 0;
    return found;
  }
  // A view may start at the very end of its text.
  if (PyUnicode_Check(source)) {
    Py_ssize_t size = 0;
    const char* text = PyUnicode_AsUTF8AndSize(source, &size);
    return {{text, static_cast<std::size_t>(size) + 1}};
  }
  if (PyBytes_Check(source)) return {{PyBytes_AS_STRING(source), static_cast<std::size_t>(Py_SIZE(source)) + 1}};
  if (PyMemoryView_Check(source)) {
    return {{PyMemoryView_GET_BUFFER(source)->buf, static_cast<std::size_t>(PyMemoryView_GET_BUFFER(source)->len)}};
  }
  if (PyCapsule_IsValid(source, kStringCapsule)) {
    auto* text = static_cast<std::string*>(PyCapsule_GetPointer(source, kStringCapsule));
    return {{text, sizeof *text}, {text->data(), text->size() + 1}};
  }
  if (use.kind == TableKind::Callable) return {{source, 1}};
  bool is_the_argument = PyCapsule_IsValid(source, nullptr) && PyCapsule_GetPointer(source, nullptr) == slot.p;
  if (is_the_argument && use.is(UseFlag::Buffer)) return {{slot.p, slot.n * use.type->size}};
  if (is_the_argument && use.kind == TableKind::Span) {
    // The span itself is a temporary, and its elements are another source.
    return use.is_indirect() ? std::vector<Memory>{{slot.p, 2 * sizeof(void*)}} : std::vector<Memory>{};
  }
  return {{}};
}

Hold hold_for(const Use& use) {
  if (use.is(UseFlag::InFields)) return Hold::WhileFound;
  return use.is(UseFlag::IfStored) ? Hold::IfFound : Hold::UntilUndone;
}

void warn_if_many(Object* keeper, Contract& contract) {
  if (++store_of(keeper).kept_on_open_facts < kSuspiciouslyMany || std::exchange(contract.has_warned, true)) return;
  const char* function = contract.open.function.c_str();
  checked(PyErr_WarnFormat(PyExc_RuntimeWarning, 1,
                           "%s has kept %zu arguments alive, because nothing shows whether %s stores them. If it does "
                           "not, add the rule { match = \"%s\", %s = false }",
                           keeper ? Py_TYPE(keeper->self())->tp_name : "the module", kSuspiciouslyMany, function,
                           function, contract.open.key.c_str()));
}

void keep_source(const Use& use, Slot slot, PyObject* source, LoadedArguments& loaded, Object* own) {
  auto by_object = [&](Object* keeper) {
    bool is_new = false;
    for (Memory memory : memory_given(use, slot, source))
      is_new |= keep_argument(keeper, source, memory, hold_for(use));
    bool is_open = use.contract && !use.contract->open.key.empty() && !use.is(kSearchedFor);
    if (is_new && is_open && !loaded.is_construction) warn_if_many(keeper, *use.contract);
  };
  for_each_keeper(use, loaded, own, by_object, [&](PyObject* hand_written) {
    if (hand_written) return keep_in_foreign(hand_written, source);
    loaded.lenders.push_back(share(source));
    loaded.results_keep = true;
  });
}

}  // namespace

void keep_stored_arguments(const Overload& overload, LoadedArguments& loaded, Object* own) {
  for (std::size_t at = 0; at < loaded.kept.size(); ++at) {
    std::size_t index = loaded.kept_from[at];
    PyObject* source = loaded.kept[at];
    if (source == Py_None || !loaded.params[index].is(UseFlag::Keep)) continue;
    if (own && overload.is(CallFlag::Field)) {
      keep_alive(own, source, &overload);
    } else {
      keep_source(loaded.params[index], loaded.slot_for(index), source, loaded, own);
    }
  }
  // A constructor's row says in its result what keeps the new object.
  if (loaded.is_construction && overload.result.is(UseFlag::Keep))
    keep_source(overload.result, {}, own->self(), loaded, own);
}

void release_arguments(const Overload& overload, const LoadedArguments& loaded, Object* own) {
  if (!overload.releases) return;
  auto ignore = [](PyObject*) {};
  std::vector<Object*> searched;
  auto search = [&](Object* keeper, bool has_kept) {
    if (!keeper || std::count(searched.begin(), searched.end(), keeper)) return;
    searched.push_back(keeper);
    release_unused(keeper, has_kept);
  };
  for (std::size_t at = 0; at < loaded.kept.size(); ++at) {
    std::size_t index = loaded.kept_from[at];
    const Use& use = loaded.params[index];
    auto release = [&](Object* keeper) {
      if (use.is(UseFlag::Unkeeps)) {
        for (Memory memory : memory_given(use, loaded.slot_for(index), loaded.kept[at])) undo_keeping(keeper, memory);
      }
      if (use.is(kSearchedFor | UseFlag::Unkeeps)) search(keeper, use.is(UseFlag::Keep));
    };
    for_each_keeper(use, loaded, own, release, ignore);
  }
  for (std::size_t index = 0; index < loaded.count; ++index) {
    if (loaded.params[index].is(UseFlag::Releases) && loaded.given[index])
      search(find_object(loaded.given[index]), false);
  }
}

}  // namespace bwrt
