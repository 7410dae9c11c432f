// Containers convert both ways, however they nest.
#pragma once
#include <array>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>
namespace demo {
inline std::map<std::string, std::vector<int>> group(const std::vector<std::pair<std::string, int>>& pairs) {
  std::map<std::string, std::vector<int>> groups;
  for (auto& [name, n] : pairs) groups[name].push_back(n);
  return groups;
}
inline std::tuple<int, std::string, std::array<double, 2>> mixed(std::array<double, 2> a) { return {1, "x", a}; }
inline std::list<bool> flags(std::deque<bool> d) { return {d.begin(), d.end()}; }
inline std::vector<bool> packed(std::vector<bool> v) { v.flip(); return v; }
inline int total(std::unordered_map<int, std::set<int>> m) { int n = 0; for (auto& [k, s] : m) n += k * s.size(); return n; }
inline int count(const std::vector<std::string>& words) { return words.size(); }
inline void square(std::vector<int>& values) { for (int& n : values) n *= n; values.push_back(0); }
}
