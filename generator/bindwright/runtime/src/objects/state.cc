#include "objects/state.h"

#include "python/errors.h"
#include "python/gil.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/registry.h"

namespace bwrt {
namespace {

ThreadState& this_threads_state() {
  static thread_local ThreadState state;
  return state;
}

PyObject* before_exit(PyObject*, PyObject*) {
  see_off_visiting_threads();
  Py_RETURN_NONE;
}

void prepare_for_exit() {
  static PyMethodDef definition = {"see_off_visiting_threads", before_exit, METH_NOARGS, nullptr};
  Ref atexit(PyImport_ImportModule("atexit"));
  Ref function(PyObject_CallMethod(atexit, "register", "(N)", PyCFunction_New(&definition, nullptr)));
  // In case a program clears the functions of `atexit`, as multiprocessing does.
  Py_AtExit([] { calls->is_exiting = true; });
}

// Every count goes down through `activity` as it is at the time, so two can be merged while calls are under way.
void merge_activity(Activity* other) {
  if (other == activity) return;
  activity->live_callbacks += other->live_callbacks;
  activity->unfinished_calls += other->unfinished_calls;
  activity->running_callbacks += other->running_callbacks;
  activity->running_destructors += other->running_destructors;
  activity->starts_threads |= other->starts_threads;
  for (Activity** module : other->modules) {
    *module = activity;
    activity->modules.push_back(module);
  }
  delete other;
}

}  // namespace

void join_process(void*& shared) {
  bool is_first = !shared;
  if (is_first) shared = new Process;
  process = static_cast<Process*>(shared);
  calls = &process->calls;
  if (!is_first) return;
  process->thread_state = this_threads_state;
  process->lazy_iterations = checked(PyList_New(0));
  prepare_for_exit();
}

void join_activity(PyObject* imports) {
  activity = new Activity;
  activity->starts_threads = module_flags.has_any(TypeFlag::Threads);
  activity->modules.push_back(&activity);
  process->activities[PyModule_GetName(package)] = &activity;
  PyObject* name;
  for (Py_ssize_t position = 0; PyDict_Next(imports, &position, &name, nullptr);) {
    auto imported = process->activities.find(PyUnicode_AsUTF8(name));
    if (imported != process->activities.end()) merge_activity(*imported->second);
  }
}

}  // namespace bwrt
