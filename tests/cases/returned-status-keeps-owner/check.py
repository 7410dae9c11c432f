import case

f = case.open_file()
outcome = f.write(1)
del f
assert outcome.ok() and case.open_files == 0
