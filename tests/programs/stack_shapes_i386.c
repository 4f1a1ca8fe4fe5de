// The same stacks in a 32-bit program.
// build: gcc $FLAGS $I386 "$SRC" -o "$OUT"
#include "tests/programs/stack_shapes.c"
