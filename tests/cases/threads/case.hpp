// Callbacks from C++ threads work, also while the caller waits for them.
#pragma once
#include <functional>
#include <thread>
namespace demo {
inline int in_thread(std::function<int()> work) { int n = 0; std::thread([&] { n = work(); }).join(); return n; }
class Worker {
  std::thread thread_;
 public:
  void start(std::function<void()> work) { thread_ = std::thread(work); }
  ~Worker() { if (thread_.joinable()) thread_.join(); }
};
inline std::function<void()> at_exit;
inline struct Last { ~Last() { std::this_thread::sleep_for(std::chrono::milliseconds(50)); at_exit(); } } last;
inline void nap() { std::this_thread::sleep_for(std::chrono::milliseconds(5)); }
}
