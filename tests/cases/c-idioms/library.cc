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
