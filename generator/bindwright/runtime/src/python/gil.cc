#include "python/gil.h"

#include <unistd.h>

namespace bwrt {

bool python_is_usable() {
  if (BW_LIKELY(!calls->is_exiting)) return true;
#if PY_VERSION_HEX >= 0x030D0000
  bool is_finalizing = Py_IsFinalizing();
#else
  bool is_finalizing = _Py_IsFinalizing();
#endif
  return Py_IsInitialized() && !is_finalizing && PyGILState_GetThisThreadState();
}

void wait_for_process_to_end() {
  for (;;) pause();
}

void see_off_visiting_threads() {
  constexpr int kMostMilliseconds = 2000;
  calls->is_exiting = true;
  PyThreadState* thread = PyEval_SaveThread();
  for (int waited = 0; calls->visiting_threads && waited < kMostMilliseconds; ++waited) usleep(1000);
  PyEval_RestoreThread(thread);
}

void Gil::acquire() {
  if (is_on_foreign_thread()) ++calls->visiting_threads;
  state_ = hang_if_python_exits(PyGILState_Ensure);
}

void Gil::release() {
  PyGILState_Release(state_);
  if (is_on_foreign_thread()) --calls->visiting_threads;
}

void release_anywhere(PyObject* object) {
  if (!object || !python_is_usable()) return;
  Gil gil;
  Py_DECREF(object);
}

}  // namespace bwrt
