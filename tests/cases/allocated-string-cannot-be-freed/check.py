import case

text = case.shape_to_text()
assert text == "POINT"
assert case.shape_texts_alive() == 0
