// A library's exception classes are caught by name, with their members.
#pragma once
#include <stdexcept>
namespace demo {
struct Error : std::runtime_error { Error(int code) : runtime_error("failed \xff"), code(code) {} int code; };
struct Timeout : Error { Timeout() : Error(408) {} int seconds() const { return 3; } };
struct BadIndex : std::out_of_range { using out_of_range::out_of_range; };
inline void wait() { throw Timeout(); }
inline void index() { throw BadIndex("nine"); }
inline void allocate() { throw std::bad_alloc(); }
}
