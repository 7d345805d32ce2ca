//go:build faults

package failpoint

import (
	"fmt"
	"os"
	"syscall"
)

// Crash kills the process if MAITRED_CRASH_AT names this place.
func Crash(place string) {
	if os.Getenv("MAITRED_CRASH_AT") == place {
		fmt.Fprintln(os.Stderr, "failpoint: crashing at", place)
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
}

// Planted reports whether MAITRED_PLANT names this bug.
func Planted(bug string) bool { return os.Getenv("MAITRED_PLANT") == bug }
