import sc

db = sc.Database(":memory:", sc.OPEN_READWRITE | sc.OPEN_CREATE)
transaction = sc.Transaction(db)
db.exec("CREATE TABLE test (id INTEGER PRIMARY KEY, value TEXT, size INTEGER)")
print(db.exec("INSERT INTO test VALUES (NULL, 'tea', 3), (NULL, 'marmalade', 9)"))
transaction.commit()
query = sc.Statement(db, "SELECT * FROM test WHERE size > ? AND value != ?")
query.bind(1, 6)
query.bind(2, "jam")
while query.executeStep():
    print(int(query.getColumn(0)), query.getColumn(1), query.getColumn("size").getInt())
try:
    db.exec("nonsense")
except sc.Exception as error:
    print(error)
