#include <SQLiteCpp/SQLiteCpp.h>

#include <iostream>

int main() {
  SQLite::Database db(":memory:", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  SQLite::Transaction transaction(db);
  db.exec("CREATE TABLE test (id INTEGER PRIMARY KEY, value TEXT, size INTEGER)");
  std::cout << db.exec("INSERT INTO test VALUES (NULL, 'tea', 3), (NULL, 'marmalade', 9)") << "\n";
  transaction.commit();
  SQLite::Statement query(db, "SELECT * FROM test WHERE size > ? AND value != ?");
  query.bind(1, 6);
  query.bind(2, "jam");
  while (query.executeStep()) {
    int id = query.getColumn(0);
    std::cout << id << " " << query.getColumn(1) << " " << query.getColumn("size").getInt() << "\n";
  }
  try {
    db.exec("nonsense");
  } catch (const SQLite::Exception& error) {
    std::cout << error.what() << "\n";
  }
}
