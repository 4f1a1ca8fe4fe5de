// Calls getppid from under a template, and names in both of Rust's styles.
#include <unistd.h>

static volatile int sink;

namespace shop {
template <typename Item> struct Cart {
    __attribute__((always_inline)) void count(Item) {
        sink = getppid();
    }
    __attribute__((noipa)) void add(Item item) {
        count(item);
        sink = sink + 1;
    }
};
} // namespace shop

void older() __asm__("_ZN5crate5older17h0123456789abcdefE");
void newer() __asm__("_RNvCs1234_5crate5newer");

__attribute__((noipa)) void older() {
    shop::Cart<int>().add(sink);
    sink = sink + 1;
}

__attribute__((noipa)) void newer() {
    older();
    sink = sink + 1;
}

int main() {
    newer();
    return 0;
}
