// Python's C API, and the compiler hints that the fast paths use.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

#define BW_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define BW_INLINE inline __attribute__((always_inline))
#define BW_NOINLINE __attribute__((noinline))
// Inlines all that the function calls, apart from what is BW_NOINLINE, so that repeated loads and stores fold.
#define BW_FLATTEN __attribute__((flatten))
