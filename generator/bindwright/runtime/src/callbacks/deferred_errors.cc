#include "callbacks/deferred_errors.h"

#include <map>

#include "objects/activity.h"

namespace bwrt {
namespace {

auto& deferred_errors = *new std::map<PyThreadState*, PythonError>;

}  // namespace

void defer_error(PyThreadState* thread, const PythonError& error) {
  deferred_errors.emplace(thread, error);
  activity.has_deferred_errors = true;
}

void raise_deferred_error() {
  auto deferred = deferred_errors.extract(PyThreadState_Get());
  if (!deferred) deferred = deferred_errors.extract(nullptr);
  activity.has_deferred_errors = !deferred_errors.empty();
  if (deferred) throw deferred.mapped();
}

}  // namespace bwrt
