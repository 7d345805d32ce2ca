//go:build !faults

// Package failpoint lets the fault tester crash a node at a named place, and
// plant a bug to show that the tester can fail. Both exist only in builds with
// the tag "faults"; elsewhere the calls compile to nothing.
package failpoint

// Crash kills the process if MAITRED_CRASH_AT names this place.
func Crash(place string) {}

// Planted reports whether MAITRED_PLANT names this bug.
func Planted(bug string) bool { return false }
