// An input stream is passed as text, and an output stream's text is returned.
#pragma once
#include <istream>
#include <ostream>
namespace demo {
inline int read(std::istream& in) { int n = 0; in >> n; return n; }
inline void write(std::ostream& out, int n) { out << n << '!'; }
}
