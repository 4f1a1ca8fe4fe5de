// musl cancels a blocked thread only if its PC is inside musl's own wrapper, hot or not.
// build: musl-gcc $FLAGS -static $SRC -o $OUT
#include "cancel.h"

int main(void) {
    check_cancellation();
}
