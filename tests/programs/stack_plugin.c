// A library for stack_shapes to call through. Its function takes the name that NAME gives.
// build: gcc $FLAGS -shared -fPIC -DNAME="${NAME:-first}" "$SRC" -o "$OUT"
#ifndef NAME
#define NAME first
#endif

static volatile int sink;

static void NAME(void (*callback)(void)) {
    callback();
    sink++;
}

void (*const entry)(void (*)(void)) = NAME;
