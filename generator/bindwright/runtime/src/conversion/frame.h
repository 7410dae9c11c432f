// The state of loading one call's arguments: its temporaries, how lenient to be, and why it failed.
#pragma once

#include <bindwright/table.h>

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "objects/object.h"
#include "python/api.h"
#include "python/reference.h"
#include "python/capsules.h"

namespace bwrt {

// How far a Python value may be converted. Overloads are tried once for each pass, from the strictest.
enum class Pass : std::uint8_t {
  Exact,
  Standard,  // also between numbers, as from an int to a double
  Implicit,  // also through converting constructors and conversion operators
};
constexpr Pass kPasses[] = {Pass::Exact, Pass::Standard, Pass::Implicit};

// Why an argument did not match, where the types alone do not say.
struct Refusal {
  const char* reason = nullptr;
  bool is_read_only = false;  // it would have matched had it been writable
};

struct Use;

class Frame {
 public:
  Frame() = default;
  Frame(const Frame&) = delete;
  ~Frame() {
    if (inline_count_) clear();
  }

  // Each of these keeps a temporary until the frame ends, and returns it. A C++ one may go to `sources` instead.
  void* own(void* temporary, Deleter deleter);
  PyObject* own(Ref reference);
  std::string* new_string(const char* data, std::size_t size);

  // Destroys the temporaries, the last first.
  void clear();

  // Notes that the loaded value points into `source`.
  void depends_on(PyObject* source) {
    if (sources) sources->push_back(share(source));
  }

  // These return false, for a loader to return in turn.
  bool refuse(const char* reason) {
    refusal = {reason, false};
    return false;
  }
  bool refuse_read_only(const char* reason) {
    refusal = {reason, true};
    return false;
  }

  Pass pass = Pass::Exact;
  Refusal refusal;                      // the latest
  std::vector<Ref>* sources = nullptr;  // if set, C++ will use the value after the call, and this takes all it needs
  bool keeps_temporaries = true;        // whether that includes converted values, and not only what they point to

  const Use* unmatched = nullptr;    // the parameter that the latest overload failed at, if it got that far
  bool has_refused_integer = false;  // an integer type was too small, so a floating one must not round instead

  // Giving an object to C++ cannot be undone. So arguments that may do so are first loaded in a dry run, which only
  // checks that all of them match.
  bool is_dry_run = false;
  std::unique_ptr<std::unordered_set<Object*>> to_hand_over;  // what the dry run would have given away, if anything

 private:
  struct Temporary {
    void* value;
    Deleter deleter;
  };
  void push(Temporary temporary);

  // The first few need no allocation.
  static constexpr int kInlineCapacity = 4;
  Temporary inline_[kInlineCapacity];
  int inline_count_ = 0;
  std::vector<Temporary> overflow_;
};

}  // namespace bwrt
