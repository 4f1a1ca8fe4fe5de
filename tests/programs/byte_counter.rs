// Reads a file byte by byte, through the standard library's iterator.
// build: rustc -g -O "$SRC" -o "$OUT"
use std::io::Read;

fn main() {
    let file = std::fs::File::open(std::env::args().nth(1).unwrap()).unwrap();
    println!("{}", file.bytes().count()); // byte-by-byte
}
