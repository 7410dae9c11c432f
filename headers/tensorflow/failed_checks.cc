// Makes a failed CHECK raise, where that can be done safely, instead of ending the process.
//
// Every CHECK constructs one of two Abseil classes, through a dynamic symbol. The destructor aborts, and cannot throw.
// So when the module is loaded, this points each library's entries for the constructors at functions that can.
#include <bindwright/table.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace {

constexpr const char* kFramework = "libtensorflow_framework.so.2";
constexpr std::string_view kAbseil = "_ZN4absl";  // how its mangled names begin

// TensorFlow is not exception-safe. These are parts of the mangled names of what must never be unwound: sessions and
// executors, which would wait for ever for the work that was dropped, and destructors.
constexpr std::string_view kNeverUnwound[] = {"13DirectSession", "11GrpcSession", "11GraphRunner3Run", "12EagerExecute",
                                              "KernelAndDevice", "11ParallelFor", "D0Ev", "D1Ev", "D2Ev"};

Dl_info describe(const void* address) {
  Dl_info found{};
  dladdr(address, &found);
  return found;
}

bool is_never_unwound(std::string_view function) {
  auto is_named = [&](std::string_view part) { return function.find(part) != function.npos; };
  return std::any_of(std::begin(kNeverUnwound), std::end(kNeverUnwound), is_named);
}

// Whether this thread came here from Python, through this module, and through nothing that must not be unwound.
bool is_in_bound_call() {
  const void* python = describe(dlsym(RTLD_DEFAULT, "PyObject_Vectorcall")).dli_fbase;
  const void* module = describe(&kNeverUnwound).dli_fbase;
  void* frames[256];
  int count = backtrace(frames, std::size(frames));
  const void* callee = nullptr;
  for (int index = 0; index < count; ++index) {
    // The address is the one to return to, which after a call that never returns may be in the next function.
    Dl_info frame = describe(static_cast<char*>(frames[index]) - 1);
    if (frame.dli_fbase == python) return callee == module;
    if (frame.dli_sname && is_never_unwound(frame.dli_sname)) return false;
    callee = frame.dli_fbase;
  }
  return false;
}

// Abseil's own constructors. Those that take no condition ignore the extra argument.
using Constructor = void (*)(void* self, const char* file, int line, const char* condition);
Constructor originals[4];

template <int Index, bool HasCondition>
void raise_or_construct(void* self, const char* file, int line, const char* condition) {
  if (is_in_bound_call()) {
    std::string problem = HasCondition ? std::string("Check failed: ") + condition : "a fatal error";
    bwrt::abandon_call((std::string(file) + ":" + std::to_string(line) + ": " + problem).c_str());
  }
  originals[Index](self, file, line, condition);
}

struct Replacement {
  std::string_view name_ending;
  Constructor function;
};
constexpr Replacement kReplacements[] = {
    {"15LogMessageFatalC1EPKci", raise_or_construct<0, false>},
    {"15LogMessageFatalC1EPKciS4_", raise_or_construct<1, true>},
    {"22LogMessageQuietlyFatalC1EPKci", raise_or_construct<2, false>},
    {"22LogMessageQuietlyFatalC1EPKciS4_", raise_or_construct<3, true>},
};

void replace_if_fatal(std::string_view name, Constructor* entry, void* framework) {
  for (std::size_t index = 0; index < std::size(kReplacements); ++index) {
    const auto& [ending, function] = kReplacements[index];
    if (name.size() < ending.size() || name.substr(name.size() - ending.size()) != ending) continue;
    originals[index] = reinterpret_cast<Constructor>(dlsym(framework, name.data()));
    std::uintptr_t page_size = getpagesize(), page = reinterpret_cast<std::uintptr_t>(entry) / page_size * page_size;
    if (originals[index] && !mprotect(reinterpret_cast<void*>(page), page_size, PROT_READ | PROT_WRITE)) {
      *entry = function;
    }
  }
}

std::uintptr_t dynamic_value(const link_map& library, int tag) {
  const ElfW(Dyn)* entry = library.l_ld;
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
  return entry->d_un.d_val;
}

void replace_in(const char* library_name, int table_tag, int size_tag, void* framework) {
  link_map* library = nullptr;
  void* handle = dlopen(library_name, RTLD_LAZY | RTLD_NOLOAD);
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &library)) return;
  auto* symbols = reinterpret_cast<const ElfW(Sym)*>(dynamic_value(*library, DT_SYMTAB));
  auto* names = reinterpret_cast<const char*>(dynamic_value(*library, DT_STRTAB));
  auto* first = reinterpret_cast<const ElfW(Rela)*>(dynamic_value(*library, table_tag));
  auto* end = first + dynamic_value(*library, size_tag) / sizeof *first;
  for (auto* next = first; next != end; ++next) {
    const ElfW(Sym)& symbol = symbols[ELF64_R_SYM(next->r_info)];
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
    // There are some 200,000 long names, so most are turned down before they are measured.
    if (std::memcmp(names + symbol.st_name, kAbseil.data(), kAbseil.size())) continue;
    replace_if_fatal(names + symbol.st_name, reinterpret_cast<Constructor*>(library->l_addr + next->r_offset), framework);
  }
}

__attribute__((constructor)) void replace_constructors() {
  void* framework = dlopen(kFramework, RTLD_LAZY | RTLD_NOLOAD);
  if (!framework) return;
  for (const char* library : {kFramework, "libtensorflow_cc.so.2"}) replace_in(library, DT_JMPREL, DT_PLTRELSZ, framework);
  // This module has TensorFlow's inline code, and calls through no procedure linkage table.
  replace_in(describe(&kNeverUnwound).dli_fname, DT_RELA, DT_RELASZ, framework);
}

}  // namespace
