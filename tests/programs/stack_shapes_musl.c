// The same stacks over a C library without unwind tables.
// build: musl-gcc $FLAGS -static "$SRC" -o "$OUT"
#include "tests/programs/stack_shapes.c"
