// An override's exception becomes a failed status, and rules say which objects can be used and what a call overwrites.
#pragma once
#include <bindwright/table.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "outside/countdown.h"
namespace demo {
struct Status { int code = 0; std::string text; };
template <class T> struct Or { Or(Status status) : status(status) {} Or(T value) : value(value) {} Status status; T value{}; };
struct Job { virtual ~Job() = default; virtual void run(Status& report) = 0; };
struct Store {
  virtual ~Store() = default;
  virtual Status list(const std::string& folder, std::vector<std::string>* names, int* hidden) = 0;
  virtual Or<int> size() = 0;
  virtual Status flush() = 0;
  virtual Job* start() = 0;
};
inline int unwound = 0;
struct Watch { bool is_done = false; ~Watch() { unwound += !is_done; } };
inline Status count(Store& store, int* total) {
  Watch watch;
  std::vector<std::string> names;
  int hidden = 0;
  Status status = store.list("top", &names, &hidden);
  *total = names.size() + hidden + store.size().value;
  watch.is_done = true;
  return status;
}
inline int flush_code(Store& store) { return store.flush().code; }
inline Status run(Store& store) { Status report; std::unique_ptr<Job>(store.start())->run(report); return report; }

struct Cursor { const int* at = nullptr; int read() const { return *at; } bool is_null() const { return !at; } };
inline Cursor at_seven() { static int seven = 7; return {&seven}; }
inline int sum(const std::vector<Cursor>& cursors) { int sum = 0; for (auto& one : cursors) sum += one.read(); return sum; }

struct Part { int id = 7; };
template <class Key, class Value> struct Table : std::map<Key, Value> {};
class Message {
 public:
  Part& part() { return *static_cast<Part*>(part_.get()); }
  void renew() { part_ = std::make_shared<Part>(); }
  void break_down() { bwrt::abandon_call("a check failed"); }
  void look() const { bwrt::abandon_call("a check failed"); }
  Table<std::string, Part> parts;
 private:
  std::shared_ptr<void> part_ = std::make_shared<Part>();
};
inline void parse_into(Message* message) { message->renew(); }
inline void print(const Message&) {}

inline int open_pools = 0;
struct Pool { int size = 3; };
inline Pool* pool_new() { ++open_pools; return new Pool; }
inline void pool_free(Pool* pool) { --open_pools; delete pool; }
struct User { explicit User(Pool* pool) : pool_(pool) {} int size() const { return pool_->size; } private: Pool* pool_; };
struct Any {};  // additions.py imports another
inline int tickets = 0;
struct Ticket { explicit Ticket(int seat) : seat(seat) { ++tickets; } Ticket(const Ticket&) = delete; ~Ticket() { --tickets; } int seat; };
inline const Part* usual_part() { static Part part; return &part; }
inline int id_above(int least, const Part* part = usual_part()) { return part->id - least; }
inline outside::Countdown countdown(int from) { return {from}; }
}
