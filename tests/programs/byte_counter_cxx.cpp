// Reads a file byte by byte, through iostreams.
#include <fstream>

int main(int argc, char **argv) {
    std::ifstream file;
    file.rdbuf()->pubsetbuf(nullptr, 0);
    file.open(argv[argc - 1]);
    for (char byte; file.get(byte);) // byte-by-byte
        ;
}
