#include "conversion/entry_points.h"

#include <bindwright/table.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <unordered_map>
#include <vector>

#include "python/errors.h"
#include "python/reference.h"

namespace bwrt {
namespace {

struct Destination {
  PyObject* callable;
  void* target;
};

// Stubs fill the first half of a block, which is never written again. Each has a cell at the same place in the second.
struct Cell {
  void (*enter)();
  Destination* destination;
};
constexpr std::size_t kStubSize = sizeof(Cell);
constexpr std::size_t kHalfBlock = 1 << 16;  // a multiple of any page size

thread_local PyObject* entered = nullptr;

auto& free_stubs = *new std::vector<char*>;
auto& destinations = *new std::unordered_map<void*, Destination>;

}  // namespace

// Saves the argument registers around a call of bwrt_note_entry(), and then jumps to what that returns.
extern "C" __attribute__((visibility("hidden"))) void bwrt_enter();

extern "C" __attribute__((visibility("hidden"), used)) void* bwrt_note_entry(const void* cell) {
  const Destination& destination = *static_cast<const Cell*>(cell)->destination;
  entered = destination.callable;
  return destination.target;
}

#if defined(__x86_64__)
// endbr64; lea r10, [the cell]; jmp [r10]
constexpr unsigned char kStub[kStubSize] = {0xf3, 0x0f, 0x1e, 0xfa, 0x4c, 0x8d, 0x15, 0xf5,
                                            0xff, 0x00, 0x00, 0x41, 0xff, 0x22, 0xcc, 0xcc};
asm(R"(
  .pushsection .text
  .globl bwrt_enter
  .hidden bwrt_enter
  .type bwrt_enter, @function
bwrt_enter:
  .cfi_startproc
  endbr64
  .irp name, rdi, rsi, rdx, rcx, r8, r9, rax
  push %\name
  .cfi_adjust_cfa_offset 8
  .endr
  sub $128, %rsp
  .cfi_adjust_cfa_offset 128
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movups %xmm\number, 16 * \number(%rsp)
  .endr
  mov %r10, %rdi
  call bwrt_note_entry
  mov %rax, %r11
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movups 16 * \number(%rsp), %xmm\number
  .endr
  add $128, %rsp
  .cfi_adjust_cfa_offset -128
  .irp name, rax, r9, r8, rcx, rdx, rsi, rdi
  pop %\name
  .cfi_adjust_cfa_offset -8
  .endr
  jmp *%r11
  .cfi_endproc
  .size bwrt_enter, . - bwrt_enter
  .popsection
)");
#else
constexpr unsigned char kStub[kStubSize] = {};
void bwrt_enter() {}
#endif

namespace {

Cell& cell_of(void* stub) { return *reinterpret_cast<Cell*>(static_cast<char*>(stub) + kHalfBlock); }

void add_block() {
  if (!kStub[0]) raise(PyExc_NotImplementedError, "a function pointer takes a Python callable only on x86-64");
  void* memory = mmap(nullptr, 2 * kHalfBlock, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  char* stubs = static_cast<char*>(memory);
  for (std::size_t at = 0; at < kHalfBlock; at += kStubSize) std::memcpy(stubs + at, kStub, kStubSize);
  if (mprotect(stubs, kHalfBlock, PROT_READ | PROT_EXEC)) {
    munmap(memory, 2 * kHalfBlock);
    raise(PyExc_OSError, "this system does not let a process make code, which a callback with no user data needs");
  }
  for (std::size_t at = kHalfBlock; at;) free_stubs.push_back(stubs + (at -= kStubSize));
}

}  // namespace

void* new_entry_point(PyObject* callable, void* target) {
  if (free_stubs.empty()) add_block();
  char* stub = free_stubs.back();
  cell_of(stub) = {bwrt_enter, &(destinations[stub] = {Py_NewRef(callable), target})};
  free_stubs.pop_back();
  return stub;
}

void free_entry_point(void* address) {
  Ref callable(destinations.extract(address).mapped().callable);
  free_stubs.push_back(static_cast<char*>(address));
}

void* lasting_entry_point(PyObject* callable, void* target) {
  static PyObject* known = PyDict_New();
  // A bound method is a new object each time. Any other callable is known by its identity, as it may have no hash.
  bool is_method = PyMethod_Check(callable) || PyCFunction_Check(callable);
  Ref identity = is_method ? share(callable) : Ref(PyLong_FromVoidPtr(callable));
  Ref key(Py_BuildValue("(ON)", identity.get(), PyLong_FromVoidPtr(target)));
  if (PyObject* address = PyDict_GetItem(known, key)) return PyLong_AsVoidPtr(address);
  void* address = new_entry_point(callable, target);
  checked(PyDict_SetItem(known, key, Ref(PyLong_FromVoidPtr(address))));
  return address;
}

PyObject* callable_at(void* address) {
  auto found = destinations.find(address);
  return found == destinations.end() ? nullptr : found->second.callable;
}

void* entered_callable() { return entered; }

Formatted::Formatted(const char* format, __builtin_va_list values) {
  if (format && vasprintf(&text_, format, values) < 0) text_ = nullptr;
}

}  // namespace bwrt
