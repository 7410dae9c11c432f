import lu


def twice(state):
    lu.lua_pushnumber(state, 2 * lu.luaL_checknumber(state, 1))
    return 1


state = lu.luaL_newstate()
lu.luaL_openlibs(state)
lu.lua_register(state, "twice", twice)
print(int(lu.luaL_dostring(state, "width = twice(100) function add(x, y) return x + y end")))
lu.lua_getglobal(state, "width")
print(lu.lua_tonumber(state, -1))
lu.lua_pop(state, 1)
lu.lua_getglobal(state, "add")
lu.lua_pushinteger(state, 2)
lu.lua_pushinteger(state, 40)
print(lu.lua_pcall(state, 2, 1, 0), lu.lua_tointeger(state, -1))
if lu.luaL_loadstring(state, "x = = 1"):
    print(lu.lua_tostring(state, -1))
lu.lua_close(state)
