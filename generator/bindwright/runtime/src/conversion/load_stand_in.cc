#include "conversion/load_stand_in.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <memory>

#include "conversion/load_object.h"
#include "objects/instances.h"
#include "python/capsules.h"
#include "python/support.h"
#include "tables/registry.h"
#include "tables/rows.h"

namespace bwrt {
namespace {

bool begins_with(const Type& whole, const Type* part) {
  return whole.table && find_operation(whole.table, Operation::BeginsWith, [&](std::string_view key) {
           return has_type(key) && (find_type(key) == part || begins_with(*find_type(key), part));
         });
}

bool load_first_field(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Object* object = find_object(python);
  if (!object || !begins_with(*object->type(), use.type)) return false;
  if (object->read_only && needs_writable(use)) return frame.refuse_read_only("the object is read-only");
  slot.p = usable(object);
  slot.n = 1;
  frame.depends_on(python);
  return true;
}

// A C stream over its own copy of a Python file's descriptor.
struct Stream {
  // The library may have closed it, and then the descriptor is gone or is another file's.
  bool is_open() const {
    struct stat now;
    return !fstat(descriptor, &now) && now.st_dev == opened.st_dev && now.st_ino == opened.st_ino;
  }
  ~Stream() {
    if (file && is_open()) std::fclose(file);
  }
  int descriptor;
  std::FILE* file;
  struct stat opened;
};

// Far above those that `open` gives, so that the number is not soon used again if the library closes the stream.
constexpr int kLowestDescriptor = 256;

Ref open_stream(PyObject* python) {
  int original = checked(PyObject_AsFileDescriptor(python));
  auto stream = std::make_unique<Stream>();
  stream->descriptor = fcntl(original, F_DUPFD_CLOEXEC, kLowestDescriptor);
  if (stream->descriptor < 0) stream->descriptor = fcntl(original, F_DUPFD_CLOEXEC, 0);
  int access = fcntl(original, F_GETFL) & O_ACCMODE;
  stream->file = fdopen(stream->descriptor, access == O_RDONLY ? "r" : access == O_WRONLY ? "w" : "r+");
  if (!stream->file) {
    PyErr_SetFromErrno(PyExc_OSError);
    close(stream->descriptor);
    throw_python_error();
  }
  fstat(stream->descriptor, &stream->opened);
  // With no buffer in C, the two languages can take turns, even if the library keeps the stream.
  std::setvbuf(stream->file, nullptr, _IONBF, 0);
  return capsule_owning(stream.release(), [](void* owned) { delete static_cast<Stream*>(owned); });
}

bool load_file(PyObject* python, Slot& slot, Frame& frame) {
  if (!PyObject_HasAttrString(python, "fileno")) return false;
  PyObject* loan = frame.own(support("_files.Loan", "(O)", python));
  Ref capsule(PyObject_GetAttrString(loan, "stream"));
  auto stream = [&] { return static_cast<Stream*>(PyCapsule_GetPointer(capsule, nullptr)); };
  if (capsule.get() == Py_None || !stream()->is_open()) {
    if (capsule.get() != Py_None) stream()->file = nullptr;
    capsule = open_stream(python);
    checked(PyObject_SetAttrString(loan, "stream", capsule));
  }
  std::clearerr(stream()->file);
  slot.p = stream()->file;
  frame.depends_on(capsule);
  return true;
}

}  // namespace

bool load_stand_in(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  if (frame.pass == Pass::Exact || !use.is(UseFlag::Ptr)) return false;
  if (use.type->is(TypeFlag::File)) return load_file(python, slot, frame);
  // C++ would free the part, and Python would go on using the whole.
  bool is_taken = use.is(UseFlag::Consumed | UseFlag::Destroyed | UseFlag::Adopted);
  return !is_taken && load_first_field(use, python, slot, frame);
}

}  // namespace bwrt
