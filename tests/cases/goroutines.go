// Many goroutines make hot calls on small, moving stacks while the collector preempts them with
// signals.
package main

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
)

const hot, goroutines, each, collections = 500, 100, 40, 8

var parent = syscall.Getppid()

// call goes depth frames down, which makes the stack grow and move, and calls from there.
func call(depth int) {
	if depth > 0 {
		call(depth - 1)
		return
	}
	got, _, errno := syscall.Syscall(syscall.SYS_GETSID, 1<<30, 0, 0)
	if ppid := syscall.Getppid(); ppid != parent || errno != syscall.ESRCH {
		fmt.Fprintln(os.Stderr, "wrong results: getppid", ppid, "getsid", got, errno)
		os.Exit(1)
	}
}

func main() {
	runtime.GOMAXPROCS(4)
	for i := 0; i < hot; i++ {
		syscall.Getppid()
	}

	// Only a signal can preempt this loop, so every collection has to send one.
	var stop int32
	go func() {
		for atomic.LoadInt32(&stop) == 0 {
		}
	}()

	var workers sync.WaitGroup
	for g := 0; g < goroutines; g++ {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for i := 0; i < each; i++ {
				call(i * 20)
				runtime.Gosched()
			}
		}()
	}
	for i := 0; i < collections; i++ {
		runtime.GC()
	}
	atomic.StoreInt32(&stop, 1)
	workers.Wait()
	fmt.Println("expect getppid", 1+hot+goroutines*each)
	fmt.Println("expect getsid", goroutines*each)
	fmt.Println("expect recorded", hot/2+goroutines*each, 1<<62)
}
