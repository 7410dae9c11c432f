// A call that may wait lets other threads run Python, and no other call does.
#pragma once
#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>
class Latch {
  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_open_ = false;
 public:
  void open() { std::lock_guard<std::mutex> lock(mutex_); is_open_ = true; changed_.notify_all(); }
  void wait() { std::unique_lock<std::mutex> lock(mutex_); changed_.wait(lock, [&] { return is_open_; }); }
};
class Bus {
  std::mutex mutex_;
  std::function<void()> handler_;
 public:
  void on(std::function<void()> handler) { handler_ = handler; }
  void emit() { std::lock_guard<std::mutex> lock(mutex_); handler_(); }
};
class Worker {
  std::thread thread_;
  std::atomic<bool> stops_{false};
 public:
  virtual void step() {}
  void start() { thread_ = std::thread([this] { while (!stops_) step(); }); }
  void stop() { stops_ = true; if (thread_.joinable()) thread_.join(); }
  virtual ~Worker() { stop(); }
};
class Log {
  std::vector<std::string> lines_;
  int count_ = 0;
 public:
  void add(const std::string& line) {
    lines_.push_back(line);
    if (++count_ % 50 == 0) { lines_.clear(); lines_.shrink_to_fit(); }
  }
  int count() const { return count_; }
};
inline void call(const std::function<void()>& function) { function(); }
inline void later(std::function<void()> function) { std::thread(function).detach(); }
