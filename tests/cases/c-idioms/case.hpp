// What C libraries do with pointers and macros.
#pragma once
#include <cstring>
#include <errno.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

// (int argc, const char* const* argv) is skipped (cxxopts::Options::parse), and so is a `const char** tail` output (sqlite3_prepare_v2).
inline int letters(int argc, const char* const* argv) { int n = 0; for (int i = 0; i < argc; ++i) n += std::strlen(argv[i]); return n; }
inline int first_statement(const char* sql, const char** tail) { const char* e = std::strchr(sql, ';'); if (tail) *tail = e + 1; return e - sql; }

// C libraries take FILE*, and report through errno.
static inline FILE* log_open(const char* path) { return fopen(path, "w"); }
static inline int log_line(FILE* to, const char* text) { return fprintf(to, "%s\n", text); }
static inline int log_close(FILE* f) { return fclose(f); }
static inline int log_flush(FILE* f = stdout) { return fflush(f); }
static inline int log_fail(void) { errno = ENOSPC; return -1; }
static inline int log_errno(void) { return errno; }
#define LOG_EFULL (-ENOSPC)

// A callback that has its user data, and whose own parameters are arrays with a count (sqlite3_exec, NLopt's C objective).
extern "C" {
static inline int each_row(int (*row)(void* user, int count, char** values), void* user) {
  char a[] = "x", b[] = "y"; char* values[] = {a, b};
  return row(user, 2, values);
}
static inline double evaluate(double (*f)(unsigned n, const double* x, void* user), void* user) { double x[] = {1, 2}; return f(2, x, user); }
}

// A function pointer whose user data is set elsewhere (expat), or that has none (muParser's DefineFun, sqlite3_create_function).
extern "C" {
typedef struct { void* user; void (*on_word)(void*, int); } reader_t;
static inline void reader_set_user(reader_t* r, void* user) { r->user = user; }
static inline void reader_on_word(reader_t* r, void (*handler)(void* user, int length)) { r->on_word = handler; }
static inline void reader_run(reader_t* r) { r->on_word(r->user, 5); }
static inline double twice_over(double (*f)(double), double x) { return f(f(x)); }
}

// Older headers spell a string parameter `char*`, with no const and no count.
namespace demo { inline int measure(char* label) { return static_cast<int>(std::strlen(label)); } }

// C libraries return 0 or 1 in a plain char (every GEOS predicate). A zero must not be true in Python.
extern "C" {
/// \return 1 on true, 0 on false
static inline char span_overlaps(int a0, int a1, int b0, int b1) { return a0 < b1 && b0 < a1; }
}

// As with `struct stat` and stat(), a C enum may share its name with a function.
enum level { QUIET, LOUD };
inline int level(void) { return 3; }
inline enum level louder(enum level now) { return now == QUIET ? LOUD : now; }

// The documented name of a function is a macro for its real, versioned name.
#define GEO_JOIN2(a, b) a##b
#define GEO_JOIN(a, b) GEO_JOIN2(a, b)
#define geo_area GEO_JOIN(geo_area, _v3)
#define geo_point geo_point_v3
extern "C" {
typedef struct geo_point { int x; } geo_point;
static inline int geo_area(int w, int h) { return w * h; }
static inline int geo_perimeter(int w, int h) { return 2 * (w + h); }
}
#define geo_outline geo_perimeter
#define geo_square(side) geo_area(side, side)

// Macros that are defined after a declaration of the same name.
struct pen { int width; int ink; };
static inline int pen_scale(int n, int by) { return n * by; }
#define pen_scale(n) pen_scale(n, 10)
static inline int (pen_width)(const struct pen* p) { return p->width; }
#define pen_width(p) ((p)->width)
static inline int pen_next(int n) { return n + 1; }
#define pen_next(n) (pen_next(n) * 100)
struct Screen { int erase() { return 1; } int move(int y, int x) { return y + x; } int lines = 24; };
#define erase() wipe(0)
#define move(y, x) place(0, y, x)
enum pen_tip { PEN_ROUND = 1, PEN_FLAT = 2 };
#define PEN_ROUND PEN_ROUND
struct event { union { int code; float level; } u; int ev_kind; };
#define ev_code u.code

// One function pointer that may be null or a sentinel macro makes the whole function vanish (sqlite3_bind_text, initGEOS).
extern "C" {
typedef void (*release_fn)(void*);
#define RELEASE_BY_COPY ((release_fn)-1)
static inline int put_text(const char* text, release_fn release) { return (int)strlen(text) + (release == RELEASE_BY_COPY ? 100 : 0); }
}

// C structs carry bytes as a pointer and a length, and inherit by beginning with another struct.
struct blob { size_t size; void* data; };
static inline int blob_first(const struct blob* b) { return b->size ? *(const unsigned char*)b->data : -1; }
static inline struct blob blob_sample(void) { static char text[] = "a\0bcdef"; struct blob b = {3, text}; return b; }
struct task { int id; };
struct timer { struct task base; int period; };
static inline int task_id(const struct task* t) { return t->id; }

// Text returned as const unsigned char* is skipped (sqlite3_column_text).
extern "C" {
static inline const unsigned char* greeting_text(void) { return (const unsigned char*)"hello"; }
}

// A printf-like function takes finished text, and a pointer with no length is read on the caller's word.
extern "C" {
void note(int level, const char* format, ...) __attribute__((format(printf, 2, 3)));
const char* last_note(void);
const float* samples(void);
}

// Function pointers of every kind.
struct pair_t { double x, y; };
struct hooks_t { int (*combine)(int, int); void (*report)(const char* format, ...); char* label; float* weights; };
static inline int plus(int a, int b) { return a + b; }
static inline int is_plus(int (*f)(int, int)) { return f == plus; }
static inline int (*adder(void))(int, int) { return plus; }
static inline int hooks_run(const hooks_t* h) { if (h->report) h->report("%d and %s", 7, "more"); return h->combine(2, 3); }
static inline double spill(double (*f)(int, int, int, int, int, int, int, pair_t, float)) { return f(1, 2, 3, 4, 5, 6, 7, {8, 9}, 10); }
static inline void each_tag(void (*tag)(const char* name, const char** attributes)) { const char* all[] = {"k", "v", 0}; tag("a", all); }
static inline void fill(void (*write)(int* out), int* got) { int cell = 0; write(&cell); *got = cell; }
static inline void rows(void (*row)(int width, const short* cells)) { short cells[] = {4, 5}; row(2, cells); }
static inline void hold(int (*f)(int), int (**place)(int)) { *place = f; }

// Pointers with no length, lists of strings, and functions that take `...`.
static inline int* counters(void) { static int all[3] = {1, 2, 3}; return all; }
static inline int first_of(const int* numbers) { return numbers[0]; }
static inline const void* raw(void) { return "bytes"; }
static inline int scribble(int argc, char** argv) { argv[0][0] = 'X'; return argv[argc] == 0; }
static inline int log_read(FILE* from) { return fgetc(from); }
static inline int add_up(int count, ...) { va_list rest; va_start(rest, count); int sum = 0; while (count--) sum += va_arg(rest, int); va_end(rest); return sum; }
typedef unsigned char docChar;
static inline const docChar* echo(const docChar* text) { return text; }
static inline int is_set(char flag) { return flag; }

// Macros that are like functions.
#define PEN_INK(p) ((p)->ink + 1)
#define PEN_MAX(a, b) ((a) > (b) ? (a) : (b))
#define pen_put(text) put_text((text), 0)
#define PEN_BUMP(n) ((n)++)
#define PEN_PEEK(address) (*(char*)((address) + 1))

// Macros that reach a field through other macros.
#define PEN_WIDTH(p) ((p)->width)
#define PEN_IS_FINE(p) ((p) && PEN_WIDTH(p) < 2)
#define PEN_IS_BROAD(p) (PEN_WIDTH(p) > 5)

// A struct that is declared as an array of one, and rows of numbers.
typedef struct { long digits; } number_struct;
typedef number_struct number_t[1];
static inline void number_set(number_t number, long value) { number->digits = value; }
typedef double complex_t[2];
static inline complex_t* complex_cells(void) { static complex_t all[2]; return all; }
double complex_total(int n, complex_t* values);

// Outputs that only a name or a typedef shows.
void window_size(int* width, int* height);
void window_title(docChar** title, int* length);
void window_corners(float* result);
void window_scale(int n, double* x);

// A count that is not beside its array.
struct mesh { unsigned num_weights; unsigned flags; float* weights; };
static inline struct mesh mesh_sample(void) { static float all[] = {1, 2}; struct mesh made = {2, 0, all}; return made; }

// The largest length says that text ends at its NUL.
size_t doc_length(const docChar* text, size_t length);

// A macro over a struct itself, structs that repeat another's fields, and a `void*` that C would cast.
#define PEN_AREA(p) ((p).width * PEN_DEPTH(p))
#define PEN_DEPTH(p) ((p).ink)
#define WATCHER_FIELDS void* data; int kind; union { int descriptor; void* spare; } u;
struct watcher { WATCHER_FIELDS };
struct idle_watcher { WATCHER_FIELDS int calls; };
struct corner3 { float x, y, z; };
struct corner4 { float x, y, z, w; };
static inline int watcher_kind(struct watcher* w) { return w->kind; }
static inline float corner_z(struct corner3* c) { return c->z; }
static inline void* any_pen(void) { static struct pen one = {2, 3}; return &one; }

// A field whose name later becomes a macro for something else.
struct globals { int last_error; int level_now; };
static inline int* last_error_place(void) { static int one; return &one; }
#define last_error (*(last_error_place()))

// A function that has to be inlined into code for one kind of processor.
#ifdef __x86_64__
static inline __attribute__((always_inline, target("bmi"))) int fast_zeros(unsigned n) { return __builtin_ctz(n); }
#endif
