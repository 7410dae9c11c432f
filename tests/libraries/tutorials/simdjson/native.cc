#include <simdjson.h>

#include <iostream>

int main() {
  simdjson::dom::parser parser;
  simdjson::dom::element tweets = parser.parse(std::string("{\"search\": {\"count\": 100}, \"ids\": [4, 5]}"));
  std::cout << tweets["search"]["count"] << "\n";
  for (auto id : tweets["ids"]) std::cout << int64_t(id) << "\n";
}
