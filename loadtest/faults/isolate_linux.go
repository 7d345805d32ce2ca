package faults

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
)

const (
	mountNamespace = "/proc/self/ns/mnt"
	// envOuterMounts names the namespace that Isolate left.
	envOuterMounts = "MAITRED_OUTER_MOUNTS"
)

// Isolated reports whether Isolate started this process.
func Isolated() bool {
	outer := os.Getenv(envOuterMounts)
	own, err := os.Readlink(mountNamespace)
	return err == nil && outer != "" && outer != own
}

// Isolate runs this program again, with the same arguments, in a private mount
// namespace. Whatever it mounts there is unseen by the host, and ends with it.
func Isolate(ctx context.Context) error {
	if os.Geteuid() != 0 {
		return errors.New("--disks mounts loop devices, which needs root")
	}
	outer, err := os.Readlink(mountNamespace)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, self, os.Args[1:]...)
	cmd.Env = append(os.Environ(), envOuterMounts+"="+outer)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	// With this flag, Go also makes every mount in the new namespace private.
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS, Setpgid: true, Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd.Run()
}
