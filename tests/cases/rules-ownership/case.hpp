// Owned results, deleters, consumed arguments, counts, and keeping alive.
#pragma once
#include <cstdlib>
#include <cstring>
namespace demo {
inline int alive = 0;
struct Thing { Thing() { ++alive; } ~Thing() { --alive; } };
inline Thing* create() { return new Thing; }
inline Thing* create_borrowed() { static Thing* one = nullptr; return one; }
inline void open(Thing** made) { *made = new Thing; }
inline void consume(Thing* thing) { delete thing; }
struct File;
inline File* file_open() { ++alive; return static_cast<File*>(std::malloc(1)); }
inline void file_close(File* file) { --alive; std::free(file); }
inline char* text() { ++alive; return strdup("text"); }
inline void free_text(char* text) { --alive; std::free(text); }
struct Counted { int count = 1; Thing thing; void retain() { ++count; } void release() { if (!--count) delete this; } };
struct Cache { Counted* held = new Counted; ~Cache() { held->release(); } Counted* get() { return held; } };
struct Holder { const Thing* seen; void watch(const Thing* thing) { seen = thing; } void glance(Thing* thing) {} };
}
