#include "conversion/write_back.h"

#include "conversion/cast.h"
#include "conversion/cast_container.h"
#include "conversion/cast_options.h"
#include "conversion/load_buffer.h"
#include "conversion/number_memory.h"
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
    checked(PyList_SetItem(list, index, to_python(element, item, options)));
  }
}

}  // namespace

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
  support("_values.refill", "(ON)", python, container_to_python(*use.type, slot.p, options));
}

}  // namespace bwrt
