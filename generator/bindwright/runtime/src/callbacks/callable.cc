// Defines table.h's Callable. Its copies share one Python reference, so copying needs no GIL.
#include <bindwright/table.h>

#include <atomic>
#include <memory>

#include "lifetimes/callback_holders.h"
#include "python/api.h"
#include "python/gil.h"

namespace bwrt {

struct Callable::Shared {
  PyObject* function;
  std::atomic<long> copies{1};
};

Callable::Callable(void* function) : shared_(new Shared{Py_NewRef(static_cast<PyObject*>(function))}) {
  begin_using_callback(shared_->function);
}

Callable::Callable(const Callable& other) : shared_(other.shared_) { ++shared_->copies; }

void Callable::release() {
  // The only copy can skip the atomic write.
  bool is_last = is_only_copy() || --shared_->copies == 0;
  if (!is_last) return;
  std::unique_ptr<Shared> last(shared_);
  if (!python_is_usable()) return;
  Gil gil;
  end_using_callback(last->function);
  Py_DECREF(last->function);
}

void* Callable::function() const { return shared_->function; }

bool Callable::is_only_copy() const { return shared_->copies == 1; }

}  // namespace bwrt
