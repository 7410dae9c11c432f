#include "conversion/write_back.h"

#include <unordered_set>

#include "conversion/cast.h"
#include "conversion/cast_container.h"
#include "conversion/cast_options.h"
#include "conversion/load_buffer.h"
#include "conversion/number_memory.h"
#include "lifetimes/invalidation.h"
#include "objects/elements.h"
#include "objects/instances.h"
#include "python/errors.h"
#include "python/support.h"
#include "tables/kinds.h"
#include "tables/slots.h"

namespace bwrt {
namespace {

void write_back_buffer(const Use& use, PyObject* list, Slot memory) {
  bool is_in_vector = use.kind == TableKind::Sequence;
  const Use& element = is_in_vector ? use.type->parts[0] : use;
  std::size_t stride = element_size(use);
  CastOptions options;
  options.policy = CastPolicy::Copy;
  std::unordered_set<PyObject*> updated;
  for (std::size_t index = 0; index < memory.n; ++index) {
    char* address = static_cast<char*>(memory.p) + index * stride;
    Slot item = slot_of(address);
    if (is_number(element.kind) || element.kind == TableKind::Enum) {
      item = read_number(*element.type, address);
    } else if (element.is(UseFlag::Ptr)) {
      item.p = *reinterpret_cast<void**>(address);
    } else if (element.kind != TableKind::Class && element.kind != TableKind::Complex) {
      return;
    }
    Ref written(to_python(element, item, options));
    bool is_object = element.kind == TableKind::Class && !element.is(UseFlag::Ptr);
    PyObject* given = is_object ? checked(PyList_GetItem(list, index)) : nullptr;
    if (given && updated.insert(given).second && assign_in_place(share(given), written)) continue;
    checked(PyList_SetItem(list, index, written.release()));
  }
}

bool holds_objects_by_value(const Type& type) {
  if (!is_container(type.kind) || type.kind == TableKind::Set) return false;
  const Use& element = element_of(type);
  return element.kind == TableKind::Class ? !element.is(UseFlag::Ptr) : holds_objects_by_value(*element.type);
}

}  // namespace

bool assign_in_place(PyObject* given, PyObject* written) {
  Object *object = find_object(given), *source = find_object(written);
  if (!object || !source || !object->value || !source->value || object->read_only) return false;
  Type* type = source->type();
  void* place = type->kind == TableKind::Class && type->can(Operation::Assign)
                    ? upcast(object->type(), object->value, type)
                    : nullptr;
  if (!place) return false;
  invalidate_before_mutation(object);
  type->run(Operation::Assign, slot_of(place), slot_of(source->value));
  return true;
}

void write_back(const Use& use, PyObject* python, Slot slot) {
  if (use.kind == TableKind::Span && use.type->parts.size() == 2) {
    Slot memory = use.type->run(Operation::Data, slot);
    memory.n = use.type->run(Operation::Size, slot).i;
    return write_back(use.type->parts[1], python, memory);
  }
  if (!needs_write_back(use) || !can_write_back(python)) return;
  if (use.is(UseFlag::Buffer)) return write_back_buffer(use, python, slot);
  CastOptions options;
  options.policy = CastPolicy::Move;
  const char* update = holds_objects_by_value(*use.type) ? "_values.write_back" : "_values.refill";
  support(update, "(ON)", python, container_to_python(*use.type, slot.p, options));
}

}  // namespace bwrt
