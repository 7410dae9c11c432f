#include <re2/re2.h>

#include <iostream>

int main() {
  std::cout << RE2::FullMatch("hello", "h.*o") << " " << RE2::FullMatch("hello", "e") << "\n";
  std::cout << RE2::PartialMatch("hello", "e") << "\n";
  RE2 pattern("(\\w+):(\\d+)");
  std::string word;
  int number;
  bool found = RE2::FullMatch("ruby:1234", pattern, &word, &number);
  std::cout << pattern.ok() << " " << found << " " << word << " " << number << "\n";
  std::string text = "yabba dabba doo";
  int count = RE2::GlobalReplace(&text, "b+", "d");
  std::cout << count << " " << text << "\n";
  std::cout << RE2("(ab", RE2::Quiet).error() << "\n";
}
