import sq

rc, db = sq.sqlite3_open(":memory:")
assert sq.sqlite3_exec(db, "create table t(id integer, name text)", None)[0] == sq.SQLITE_OK
rc, st, tail = sq.sqlite3_prepare_v2(db, "insert into t values(?, ?)", -1)
for i, name in enumerate(["ann", "bób"], 1):
    sq.sqlite3_bind_int(st, 1, i)
    sq.sqlite3_bind_text(st, 2, name, -1, sq.SQLITE_TRANSIENT)
    assert sq.sqlite3_step(st) == sq.SQLITE_DONE
    sq.sqlite3_reset(st)
sq.sqlite3_finalize(st)
rows = []
sq.sqlite3_exec(db, "select * from t", lambda *a: rows.append(dict(zip(a[-1], a[-2], strict=False))) or 0)
assert rows == [{"id": "1", "name": "ann"}, {"id": "2", "name": "bób"}], rows


def twice(ctx, *a):
    return sq.sqlite3_result_int(ctx, 2 * sq.sqlite3_value_int(a[-1][0]))


sq.sqlite3_create_function(db, "twice", 1, sq.SQLITE_UTF8, None, twice, None, None)
rc, st, tail = sq.sqlite3_prepare_v2(db, "select twice(id), name from t where id = 2", -1)
assert sq.sqlite3_step(st) == sq.SQLITE_ROW
assert sq.sqlite3_column_int(st, 0) == 4 and sq.sqlite3_column_text(st, 1) in ("bób", "bób".encode())
sq.sqlite3_finalize(st)
assert sq.sqlite3_close(db) == sq.SQLITE_OK
