// The same stacks in a static program at a fixed address.
// build: gcc $FLAGS -static -Wl,--no-warnings "$SRC" -o "$OUT"
#include "tests/programs/stack_shapes.c"
