// Usage: go_workers ROUNDS. Eight threads each write, read back and remove a file ROUNDS times.
package main

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync"
)

const workers = 8

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func round(name string, data []byte) {
	file, err := os.Create(name)
	check(err)
	_, err = file.WriteAt(data, 0)
	check(err)
	back := make([]byte, len(data))
	_, err = file.ReadAt(back, 0)
	check(err)
	if !bytes.Equal(data, back) {
		panic("read back other bytes than were written")
	}
	check(file.Close())
	check(os.Remove(name))
}

func main() {
	rounds, err := strconv.Atoi(os.Args[1])
	check(err)
	var running sync.WaitGroup
	for w := 0; w < workers; w++ {
		running.Add(1)
		go func(name string) {
			defer running.Done()
			runtime.LockOSThread()
			for i := 0; i < rounds; i++ {
				round(name, bytes.Repeat([]byte(name), 1+i%1000))
			}
		}(fmt.Sprint("file", w))
	}
	running.Wait()
	fmt.Println(workers*rounds, "files")
}
