#include <lmdb.h>
#include <stdio.h>

int main(void) {
  MDB_env* env;
  MDB_txn* txn;
  MDB_dbi dbi;
  MDB_cursor* cursor;
  mdb_env_create(&env);
  printf("%d\n", mdb_env_open(env, "native.mdb", MDB_NOSUBDIR, 0664));
  mdb_txn_begin(env, NULL, 0, &txn);
  mdb_dbi_open(txn, NULL, 0, &dbi);
  MDB_val key = {3, "tea"}, data = {5, "green"};
  printf("%d\n", mdb_put(txn, dbi, &key, &data, 0));
  mdb_txn_commit(txn);
  mdb_txn_begin(env, NULL, MDB_RDONLY, &txn);
  mdb_cursor_open(txn, dbi, &cursor);
  MDB_val found_key, found;
  int code;
  while ((code = mdb_cursor_get(cursor, &found_key, &found, MDB_NEXT)) == 0) {
    printf("%.*s %.*s\n", (int)found_key.mv_size, (char*)found_key.mv_data, (int)found.mv_size, (char*)found.mv_data);
  }
  printf("%d %s\n", code == MDB_NOTFOUND, mdb_strerror(code));
  mdb_cursor_close(cursor);
  mdb_txn_abort(txn);
  mdb_env_close(env);
}
