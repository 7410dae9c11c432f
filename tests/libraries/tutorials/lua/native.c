#include <lauxlib.h>
#include <lualib.h>

static int twice(lua_State* state) {
  lua_pushnumber(state, 2 * luaL_checknumber(state, 1));
  return 1;
}

int main(void) {
  lua_State* state = luaL_newstate();
  luaL_openlibs(state);
  lua_register(state, "twice", twice);
  printf("%d\n", luaL_dostring(state, "width = twice(100) function add(x, y) return x + y end"));
  lua_getglobal(state, "width");
  printf("%.1f\n", lua_tonumber(state, -1));
  lua_pop(state, 1);
  lua_getglobal(state, "add");
  lua_pushinteger(state, 2);
  lua_pushinteger(state, 40);
  int code = lua_pcall(state, 2, 1, 0);
  printf("%d %lld\n", code, lua_tointeger(state, -1));
  if (luaL_loadstring(state, "x = = 1")) puts(lua_tostring(state, -1));
  lua_close(state);
}
