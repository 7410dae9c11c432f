#include <xapian.h>

#include <cstdio>

int main() {
  Xapian::WritableDatabase db("native.db", Xapian::DB_CREATE_OR_OVERWRITE);
  Xapian::TermGenerator indexer;
  indexer.set_stemmer(Xapian::Stem("en"));
  for (const char* text : {"green teas and black tea", "strawberry jam", "a pot for tea"}) {
    Xapian::Document document;
    document.set_data(text);
    indexer.set_document(document);
    indexer.index_text(text);
    db.add_document(document);
  }
  db.commit();
  Xapian::QueryParser parser;
  parser.set_stemmer(Xapian::Stem("en"));
  parser.set_stemming_strategy(Xapian::QueryParser::STEM_SOME);
  Xapian::Enquire enquire(db);
  enquire.set_query(parser.parse_query("tea"));
  Xapian::MSet matches = enquire.get_mset(0, 10);
  for (Xapian::MSetIterator at = matches.begin(); at != matches.end(); ++at) {
    std::printf("%u %u %.4f %s\n", at.get_rank(), *at, at.get_weight(), at.get_document().get_data().c_str());
  }
  try {
    db.get_document(99);
  } catch (const Xapian::Error& error) {
    std::puts(error.get_msg().c_str());
  }
}
