from nj import json

assert json.parse('{"pi": 3.141, "a": [1, 2]}')["a"][1].get[int]() == 2
j = json()
j["pi"] = 3.141
j["happy"] = True
j["answer"]["everything"] = 42
j["list"] = [1, 0, 2]
assert j.dump() == '{"answer":{"everything":42},"happy":true,"list":[1,0,2],"pi":3.141}'
assert "pi" in j
assert j["missing"].is_null() and j["list"][5].is_null()
