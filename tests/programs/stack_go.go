// Calls getppid from a goroutine.
package main

import "syscall"

//go:noinline
func leaf() int {
	return syscall.Getppid() + 1 // line: leaf
}

func worker(done chan int) {
	done <- leaf()
}

func main() {
	done := make(chan int)
	go worker(done)
	<-done
}
