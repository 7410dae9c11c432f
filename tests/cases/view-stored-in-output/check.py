import case

token = case.Token()
case.parse("".join(["text"] * 1000), token)
assert token.text == "text" * 1000, ascii(token.text[:8])
