// Every kind of ownership, in classes that a sanitizer can catch out.
#pragma once
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace zoo {

enum class Season { Wet, Dry };

struct Leaf {
  std::string name = std::string(40, 'l');
  std::vector<double> numbers{1, 2};
  int read() const { return name.size() + numbers.size(); }
};

struct Handle {
  const Leaf* leaf;
  int read() const { return leaf ? leaf->read() : 0; }
};

struct Visitor {
  virtual ~Visitor() = default;
  virtual int visit(const Leaf& leaf) { return leaf.read(); }
  int read() { return visit(Leaf()); }
};

struct Branch {
  Leaf leaf;
  std::vector<Leaf> leaves{2};
  std::map<int, Leaf> named{{0, {}}};
  std::optional<Leaf> maybe = Leaf();
  std::shared_ptr<Leaf> shared = std::make_shared<Leaf>();
  Leaf& own() { return leaf; }
  const Leaf& frozen() const { return leaf; }
  Handle handle() const { return {&leaf}; }
  int read() const { return leaf.read() + (maybe ? maybe->read() : 0) + (shared ? shared->read() : 0); }
};

struct Tree {
  Branch branch;
  std::vector<Branch> branches{1};
  std::unique_ptr<Leaf> unique = std::make_unique<Leaf>();
  std::vector<std::unique_ptr<Leaf>> owned;
  std::unique_ptr<Visitor> visitor;
  std::function<int(Leaf&)> callback;
  std::unique_ptr<Leaf> take() { return std::make_unique<Leaf>(); }
  int read() { return branch.read() + (visitor ? visitor->read() : 0) + (callback ? callback(branch.leaf) : 0); }
};

class Watcher {
 public:
  Watcher(const Tree& tree, std::string_view label) : tree_(&tree), label_(label) {}
  ~Watcher() { last = read(); }
  int read() const { return tree_->branch.read() + std::string(label_).size(); }
  Watcher* next = nullptr;
  static inline int last;

 private:
  const Tree* tree_;
  std::string_view label_;
};

}  // namespace zoo
