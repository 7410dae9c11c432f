import xa

db = xa.WritableDatabase("python.db", xa.DB_CREATE_OR_OVERWRITE)
indexer = xa.TermGenerator()
indexer.set_stemmer(xa.Stem("en"))
for text in ["green teas and black tea", "strawberry jam", "a pot for tea"]:
    document = xa.Document()
    document.set_data(text)
    indexer.set_document(document)
    indexer.index_text(text)
    db.add_document(document)
db.commit()
parser = xa.QueryParser()
parser.set_stemmer(xa.Stem("en"))
parser.set_stemming_strategy(xa.QueryParser.STEM_SOME)
enquire = xa.Enquire(db)
enquire.set_query(parser.parse_query("tea"))
matches = enquire.get_mset(0, 10)
at = matches.begin()
while at != matches.end():
    print(at.get_rank(), at.dereference(), f"{at.get_weight():.4f}", at.get_document().get_data())
    at.increment()
try:
    db.get_document(99)
except xa.Error as error:
    print(error.get_msg())
