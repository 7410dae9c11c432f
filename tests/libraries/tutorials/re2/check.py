from r2 import RE2

print(int(RE2.FullMatch("hello", "h.*o")), int(RE2.FullMatch("hello", "e")))
print(int(RE2.PartialMatch("hello", "e")))
pattern = RE2(r"(\w+):(\d+)")
found, word, number = RE2.FullMatch[str, int]("ruby:1234", pattern)
print(int(pattern.ok()), int(found), word, number)
count, text = RE2.GlobalReplace("yabba dabba doo", "b+", "d")
print(count, text)
print(RE2("(ab", RE2.Quiet).error())
