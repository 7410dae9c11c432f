import sj

parser = sj.dom.parser()
tweets = parser.parse('{"search": {"count": 100}, "ids": [4, 5]}')
print(tweets["search"]["count"])
for number in tweets["ids"]:
    print(int(number))
