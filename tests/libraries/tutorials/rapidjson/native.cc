#include <rapidjson/document.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <iostream>
using namespace rapidjson;

int main() {
  Document document;
  document.Parse("{\"project\":\"tea\",\"stars\":10}");
  Value& stars = document["stars"];
  stars.SetInt(stars.GetInt() + 1);
  std::cout << document["project"].GetString() << "\n";
  StringBuffer buffer;
  Writer<StringBuffer> writer(buffer);
  document.Accept(writer);
  std::cout << buffer.GetString() << "\n";
}
