import fm

print(fm.format("The answer is {}.", 42))
print(fm.format("I'd rather be {1} than {0}.", "right", "happy"))
print(fm.format("{:>8.2f}|{:#x}", 3.14159, 255))
print(fm.to_string(2.5))
try:
    fm.format("{:d}", "text")
except fm.format_error as error:
    print(error)
