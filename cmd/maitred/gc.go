package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// tuneGC lets a node's heap grow between collections by a fixed amount or by a fifth, whichever is more. Go's default
// lets it double, which collects a small heap too often and gives a large one far more memory than it needs. Setting
// GOGC turns this off, and the request for huge pages too.
func tuneGC(stateBytes uint64) {
	const headroomBytes, leastPercent, mostPercent = 320 << 20, 20, 1000
	if os.Getenv("GOGC") != "" {
		return
	}
	preferHugePages(int(stateBytes/2 + 2*headroomBytes)) // The heap is about half the size of the state file.
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		current := 100
		for range time.Tick(250 * time.Millisecond) {
			metrics.Read(live)
			wanted := 100 * headroomBytes / (live[0].Value.Uint64() + 1)
			percent := int(min(max(wanted, leastPercent), mostPercent))
			// Setting it stops the world, so do that only when it changes.
			if percent != current {
				current = percent
				debug.SetGCPercent(percent)
			}
		}
	}()
}
