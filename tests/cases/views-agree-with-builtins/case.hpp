// Each kind of view behaves as a list, a dict or a set does, and so do the references that are taken from it.
#pragma once
#include <array>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>
namespace demo {
struct Item {
  explicit Item(int id = 0) : id(id) {}
  int id;
  std::string label = std::string(40, 'x');
};
struct Holder {
  std::vector<int> numbers;
  std::deque<int> number_deque;
  std::list<int> number_list;
  std::vector<Item> vector;
  std::deque<Item> deque;
  std::list<Item> list;
  std::vector<std::unique_ptr<Item>> unique;
  std::vector<std::shared_ptr<Item>> shared;
  std::array<Item, 5> array;
  std::map<int, int> number_map;
  std::map<int, Item> map;
  std::unordered_map<int, Item> hashed_map;
  std::map<int, std::unique_ptr<Item>> unique_map;
  std::set<int> set;
  std::unordered_set<int> hashed_set;
};
}
