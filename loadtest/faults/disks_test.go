//go:build disks

// These tests need Linux and root: go test -tags disks -run Disk ./loadtest/faults

package faults_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/maitred/maitred/internal/devcluster/clustertest"
)

// runWithDisks goes through the command, which makes the private mount namespace.
func runWithDisks(t *testing.T, args ...string) (string, error) {
	args = append([]string{"faults", "--disks", "--seed", "1", "--clusters", "1", "--dir", t.TempDir()}, args...)
	output, err := exec.Command(clustertest.FaultsBinary(t), args...).CombinedOutput()
	return string(output), err
}

func TestDiskFaults(t *testing.T) {
	t.Parallel()
	output, err := runWithDisks(t, "--faults", "4", "--only", "power-cut,power-cut-all,hung-disk,full-disk")
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
}

func TestAnUnsyncedLogIsCaughtOnDisks(t *testing.T) {
	t.Parallel()
	output, err := runWithDisks(t, "--only", "power-cut-all", "--plant", "unsynced-log")
	if err == nil || !strings.Contains(output, "VIOLATION") {
		t.Fatalf("%v:\n%s", err, output)
	}
}
