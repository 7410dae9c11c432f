#include <string>

struct Stop {
  int line;
};
struct HardStop : Stop {};
inline void stop(bool hard) {
  if (hard) throw HardStop{{2}};
  throw Stop{1};
}

class ParserError {
 public:
  const std::string& GetMsg() const { return text_; }

 private:
  std::string text_ = "no such token";
};
template <class T>
void raise() { throw T(); }
inline void parse() { raise<ParserError>(); }

struct Fault {};
inline void fault() { raise<Fault>(); }

struct Cancel {
  int code = 4;
};
inline void cancel() { throw Cancel(); }

// These two only look like exceptions.
struct SquaredError {
  double operator()(double a, double b) const { return (a - b) * (a - b); }
};
struct IoError {
  std::string message;
};
inline std::string show(const IoError& error) { return error.message; }

// The base of many errors is thrown, though a handler takes one.
struct StoreError {
  const char* reason() const { return "locked"; }
};
struct ReadError : StoreError {};
struct WriteError : StoreError {};
inline void handle(StoreError&) {}
inline void store() { raise<WriteError>(); }
