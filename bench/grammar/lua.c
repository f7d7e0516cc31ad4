/* Compiles and runs a chunk of Lua, without the libraries that reach the host. It is valid if it compiles. */
#include "lauxlib.h"
#include "lualib.h"
#include "subject.h"

enum { MOST_STEPS = 2000, LARGEST_BLOCK = 1 << 16 };

static lua_State *state;

static void *allocate(void *unused, void *block, size_t old_size, size_t size) {
    if (size == 0)
        return free(block), NULL;
    return size > LARGEST_BLOCK ? NULL : realloc(block, size);
}

static void stop(lua_State *running, lua_Debug *unused) {
    luaL_error(running, "too many steps");
}

static void prepare(void) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},        {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string}, {LUA_MATHLIBNAME, luaopen_math},    {LUA_UTF8LIBNAME, luaopen_utf8},
    };
    state = lua_newstate(allocate, NULL);
    for (size_t index = 0; index < sizeof libraries / sizeof *libraries; index++) {
        luaL_requiref(state, libraries[index].name, libraries[index].func, 1);
        lua_pop(state, 1);
    }
    for (int index = 0; index < 2; index++) {
        lua_pushnil(state);
        lua_setglobal(state, index ? "dofile" : "loadfile");
    }
    lua_sethook(state, stop, LUA_MASKCOUNT, MOST_STEPS);
}

static int accepts(const char *text, size_t size) {
    if (luaL_loadbufferx(state, text, size, "=text", "t") != LUA_OK)
        return 0;
    lua_pcall(state, 0, 0, 0);
    return 1;
}

static void release(void) {
    lua_close(state);
}
