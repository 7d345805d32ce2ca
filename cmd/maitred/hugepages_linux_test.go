package main

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

var garbage []byte

func TestAskingForHugePagesTakesNoMemory(t *testing.T) {
	t.Setenv("GOMEMLIMIT", "")
	t.Setenv("GODEBUG", "")
	peakBytes := func() int64 {
		var usage unix.Rusage
		if err := unix.Getrusage(unix.RUSAGE_SELF, &usage); err != nil {
			t.Fatal(err)
		}
		return usage.Maxrss << 10
	}
	garbage = []byte(strings.Repeat("x", 16<<20)) // This leaves used pages at the end of the heap.
	garbage = nil
	runtime.GC()
	const asked = 1 << 30
	before := peakBytes()
	preferHugePages(asked)
	if grown := peakBytes() - before; grown > asked/2 {
		t.Errorf("the process grew by %d MB", grown>>20)
	}
	maps, _ := os.ReadFile("/proc/self/smaps")
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err == nil && !strings.Contains(string(maps), " hg") {
		t.Error("no range is marked for huge pages")
	}
}
