import gc
import tempfile

import ldb


def anon_kb():
    return int(next(line for line in open("/proc/self/status") if line.startswith("RssAnon")).split()[1])


with tempfile.TemporaryDirectory() as path:
    options = ldb.Options()
    options.create_if_missing = True
    status, db = ldb.DB.Open(options, path)
    assert status.ok()
    W, R = ldb.WriteOptions(), ldb.ReadOptions()
    assert db.Put(W, "key1", "value").ok()
    status, value = db.Get(R, "key1")
    assert status.ok() and value == "value"
    batch = ldb.WriteBatch()
    batch.Delete("key1")
    batch.Put("key2", value)
    assert db.Write(W, batch).ok() and db.Get(R, "key1")[0].IsNotFound()
    it, items = db.NewIterator(R), []
    it.SeekToFirst()
    while it.Valid():
        items.append((it.key().ToString(), it.value().ToString()))
        it.Next()
    assert items == [("key2", "value")]
    for _ in range(20000):
        db.Get(R, "key2")
    before = anon_kb()
    for _ in range(100000):
        db.Get(R, "key2")
    assert anon_kb() - before < 5000, "Get() leaks its key"
    del it, db  # "Closing a database": delete it; delete db;
    gc.collect()
    status, db = ldb.DB.Open(options, path)
    assert status.ok(), status.ToString()
    assert db.Get(R, "key2")[1] == "value"
    del db
