// Pointers to strings, containers, enums, smart pointers and pointers are results.
#pragma once
#include <memory>
#include <string>
#include <vector>
namespace demo {
enum Kind { Small, Large };
struct Node { int id = 7; };
inline bool describe(int n, std::string* text, std::vector<int>* digits, Kind* kind) {
  *text = std::to_string(n); *digits = {n / 10, n % 10}; *kind = Large; return true;
}
inline void make(std::unique_ptr<Node>* made) { *made = std::make_unique<Node>(); }
struct Tree { Node root; void find(Node** found) { *found = &root; } };
inline int split(char** words) { return 0; }
inline int* numbers() { return nullptr; }
}
inline void append(std::string* text, const char* more) { *text += more; }
