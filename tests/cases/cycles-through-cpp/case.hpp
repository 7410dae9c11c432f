#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

inline int alive = 0;
inline std::function<int()> elsewhere;

struct Observer {
  virtual ~Observer() = default;
  virtual int hear() = 0;
};

struct Counted {
  Counted() { ++alive; }
  ~Counted() { --alive; }
};

class Button : Counted {
 public:
  ~Button() {
    if (on_close) on_close();
  }
  void on_click(std::function<int()> handler) { state_.click = std::move(handler); }
  void on(const std::string& event, std::function<int()> handler) { events_[event].push_back(handler); }
  void share(std::shared_ptr<Observer> observer) { shared_.push_back(observer); }
  void own(std::unique_ptr<Observer> observer) { owned_ = std::move(observer); }
  void publish() { elsewhere = state_.click; }
  int id() const { return 7; }
  std::function<void()> on_close;

 private:
  struct State {
    int clicks = 0;
    std::function<int()> click;
  } state_;
  std::map<std::string, std::vector<std::function<int()>>> events_;
  std::vector<std::shared_ptr<Observer>> shared_;
  std::unique_ptr<Observer> owned_;
};

struct Left : virtual Button {};
struct Right : virtual Button {};
struct Both : Left, Right {};

inline int call_elsewhere() { return elsewhere(); }
inline std::shared_ptr<Button> shared_button() { return std::make_shared<Button>(); }
