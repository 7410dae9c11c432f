// A function pointer with its user data is one callable.
#pragma once
extern "C" {
typedef int (*visit_t)(int value, void* user);
static inline int each(int n, visit_t visit, void* user) { int sum = 0; for (int i = 0; visit && i < n; ++i) sum += visit(i, user); return sum; }
static inline void* token(void) { static int n = 5; return &n; }
static inline int redeem(void* handle) { return *(int*)handle; }
struct stat_t { int n; };
static inline int stat_t(struct stat_t* s) { return s->n; }
}
