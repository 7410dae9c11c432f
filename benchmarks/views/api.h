// One field for each kind of view.
#pragma once
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

struct Item {
  int id = 0;
};

struct Holder {
  std::vector<int> vector_of_numbers;
  std::vector<Item> vector;
  std::vector<std::unique_ptr<Item>> vector_of_unique;
  std::vector<std::shared_ptr<Item>> vector_of_shared;
  std::deque<Item> deque;
  std::list<int> list_of_numbers;
  std::list<Item> list;
  std::map<int, int> map_of_numbers;
  std::map<int, Item> map;
  std::unordered_map<int, Item> unordered_map;
  std::set<int> set;
  std::unordered_set<int> unordered_set;
};

struct Link {
  Link* next = nullptr;
};
