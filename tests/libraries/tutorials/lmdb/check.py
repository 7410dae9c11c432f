import array

import md

_, env = md.mdb_env_create()
print(md.mdb_env_open(env, "python.mdb", md.MDB_NOSUBDIR, 0o664))
_, txn = md.mdb_txn_begin(env, None, 0)
dbi = array.array("I", [0])
md.mdb_dbi_open(txn, None, 0, dbi)
key, data = md.MDB_val(), md.MDB_val()
key.mv_size, key.mv_data = 3, b"tea"
data.mv_size, data.mv_data = 5, b"green"
print(md.mdb_put(txn, dbi[0], key, data, 0))
md.mdb_txn_commit(txn)
_, txn = md.mdb_txn_begin(env, None, md.MDB_RDONLY)
_, cursor = md.mdb_cursor_open(txn, dbi[0])
found_key, found = md.MDB_val(), md.MDB_val()
while (code := md.mdb_cursor_get(cursor, found_key, found, md.MDB_NEXT)) == 0:
    print(bytes(found_key.mv_data).decode(), bytes(found.mv_data).decode())
print(int(code == md.MDB_NOTFOUND), md.mdb_strerror(code))
md.mdb_cursor_close(cursor)
md.mdb_txn_abort(txn)
md.mdb_env_close(env)
