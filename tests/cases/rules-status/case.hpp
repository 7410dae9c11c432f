// Statuses raise, checks guard a call, and the GIL can be released.
#pragma once
#include <atomic>
#include <string>
namespace demo {
struct Status { int code = 0; std::string text; };
template <class T> struct Or { Status status; T value; };
enum Errno { Fine, Broken };
inline Status act(bool ok, std::string* log) { *log = "done"; return ok ? Status{} : Status{3, "no"}; }
inline int through(bool ok, Status* status) { if (!ok) *status = {4, "bad"}; return 1; }
inline Or<std::string> fetch(bool ok) { return {{ok ? 0 : 5, "gone"}, "it"}; }
inline Errno legacy(bool ok) { return ok ? Fine : Broken; }
inline int root(int n) { return n - 5; }
inline std::atomic<bool> ready{false};
inline void wait() { while (!ready) {} }
inline void signal() { ready = true; }
}
