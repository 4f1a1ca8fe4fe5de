// Cancelling a glibc thread that is blocked in a hot read runs its cleanup handlers.
#include "cancel.h"

int main(void) {
    check_cancellation();
}
