package main

import (
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for huge pages under the heap's next bytes. Searches, apply and the collector all jump about
// a large heap, and with small pages most jumps also miss the TLB.
//
// Many systems give huge pages only on request, which Go never makes. The request stays with a range of addresses,
// so it is made for one allocation that is never touched. Once that is collected, the heap fills its range.
func preferHugePages(bytes int) {
	// The kernel may fill in the parts of a huge page that Go has given back, which would break a limit.
	if os.Getenv("GOMEMLIMIT") != "" || strings.Contains(os.Getenv("GODEBUG"), "disablethp=1") {
		return
	}
	// Go cannot go on after an allocation that the system refuses, as one without overcommit may.
	trial, err := unix.Mmap(-1, 0, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil || unix.Munmap(trial) != nil {
		return
	}
	// Go clears all of an allocation that begins on a used page. So a smaller one first takes the end of the used ones.
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	usedEnd := make([]byte, heap.HeapSys+heap.StackSys)
	_ = unix.Madvise(make([]byte, bytes), unix.MADV_HUGEPAGE) // A kernel without them refuses, which does no harm.
	runtime.KeepAlive(usedEnd)
	runtime.GC()
}
