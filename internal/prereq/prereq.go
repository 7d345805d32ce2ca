// Package prereq skips a test when something that it needs is missing: time, or an installed program.
package prereq

import (
	"os"
	"os/exec"
	"testing"
)

// FullRun skips the test under -short. The helpers that start processes call it, and so does any other slow test.
func FullRun(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

// Program returns the path of an installed program, and skips the test under -short. If the program is missing, the
// test is skipped too, except in CI, where it fails so that a broken installation cannot turn tests off unnoticed.
func Program(t testing.TB, name string) string {
	t.Helper()
	FullRun(t)
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return path
}
