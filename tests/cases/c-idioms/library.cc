#include <cstdarg>
#include <cstdio>

static char text[100];
extern "C" void note(int, const char* format, ...) {
  va_list rest;
  va_start(rest, format);
  std::vsnprintf(text, sizeof text, format, rest);
  va_end(rest);
}
extern "C" const char* last_note(void) { return text; }
extern "C" const float* samples(void) { static const float all[] = {1, 2, 3}; return all; }

double complex_total(int n, double (*values)[2]) { return n ? values[n - 1][1] + complex_total(n - 1, values) : 0; }
void window_size(int* width, int* height) { *width = 4, *height = 3; }
void window_title(unsigned char** title, int* length) { *title = (unsigned char*)"main", *length = 4; }
void window_corners(float* result) { result[0] = result[3] = 1; }
void window_scale(int n, double* x) { while (n--) x[n] *= 2; }
unsigned long doc_length(const unsigned char* text, unsigned long length) {
  return length + 1 ? length : __builtin_strlen((const char*)text);
}
