// Reads a file byte by byte, through the standard library.
package main

import (
	"io"
	"os"
)

func main() {
	file, err := os.Open(os.Args[1])
	for err == nil {
		_, err = io.ReadFull(file, make([]byte, 1)) // byte-by-byte
	}
}
