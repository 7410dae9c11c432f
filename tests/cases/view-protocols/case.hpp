// Live views behave as lists, dicts and sets do.
#pragma once
#include <list>
#include <map>
#include <set>
#include <string>
#include <vector>
namespace demo {
struct Point { int x = 0; };
struct Store {
  std::vector<int> numbers{3, 1, 2};
  std::list<std::string> words{"a"};
  std::vector<Point> points{{1}, {2}, {3}};
  std::map<std::string, Point> named;
  std::set<int> marks{1};
  std::vector<std::vector<int>> rows{{1}};
  const std::vector<int>& fixed() const { return numbers; }
};
using Points = std::vector<Point>;
}
