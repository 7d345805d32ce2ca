package devcluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/internal/sleep"
)

const (
	waitLimit = 60 * time.Second
	stopLimit = 30 * time.Second
	pollEvery = 20 * time.Millisecond
	// probeLimit is longer than the one second for which a node's status waits for the other nodes.
	probeLimit = 3 * time.Second
)

// Node is one member. Changes to its fields take effect at the next Start.
type Node struct {
	ID string
	// HTTP and Raft are the addresses that it listens on, and URL is HTTP's.
	HTTP, Raft, URL string
	// Dir is its data directory, and Log the file that takes its output.
	Dir, Log string
	Binary   string
	// Membership is --peers or --join, with its value.
	Membership []string
	Args, Env  []string
	// Client is an admin's client of this node alone.
	Client *client.Client

	process atomic.Pointer[process]
}

type process struct {
	*os.Process
	exited chan struct{}
	err    error // set before exited is closed
}

// Start runs the node, with env added for this run only. It does not wait for readiness.
func (n *Node) Start(env ...string) error {
	if n.Running() {
		return fmt.Errorf("%s is already running", n.ID)
	}
	log, err := os.OpenFile(n.Log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	args := []string{"serve", "--id", n.ID, "--dir", n.Dir, "--http", n.HTTP, "--raft", n.Raft, "--exit-with-stdin"}
	cmd := exec.Command(n.Binary, slices.Concat(args, n.Membership, n.Args)...)
	cmd.Env = slices.Concat(inherited(), n.Env, env)
	cmd.Stdout, cmd.Stderr = log, log
	// In its own process group, the node does not get the terminal's Ctrl-C. The launcher stops it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := cmd.StdinPipe(); err != nil { // cmd holds it open until the node exits.
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting %s: %w", n.ID, err)
	}
	p := &process{Process: cmd.Process, exited: make(chan struct{})}
	n.process.Store(p)
	go func() {
		p.err = cmd.Wait()
		close(p.exited)
	}()
	return nil
}

// inherited returns this process's environment without maitred's own settings, so that a throwaway node never uses the
// secrets or outside services of a real one.
func inherited() []string {
	return slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "MAITRED_") })
}

// Running reports whether the node has a process, even a paused one.
func (n *Node) Running() bool {
	select {
	case <-n.Exited():
		return false
	default:
		return true
	}
}

// Exited is closed when the node's present process has ended.
func (n *Node) Exited() <-chan struct{} {
	if p := n.process.Load(); p != nil {
		return p.exited
	}
	never := make(chan struct{})
	close(never)
	return never
}

// Wait waits for the process to end, and returns nil if its exit status was 0.
func (n *Node) Wait() error {
	p := n.process.Load()
	if p == nil {
		return nil
	}
	<-p.exited
	return p.err
}

// PID is the ID of the node's latest process, or 0.
func (n *Node) PID() int {
	if p := n.process.Load(); p != nil {
		return p.Pid
	}
	return 0
}

// Signal signals the node if it is running.
func (n *Node) Signal(signal syscall.Signal) {
	if p := n.process.Load(); p != nil {
		_ = p.Signal(signal) // It fails only for a process that has ended.
	}
}

// Kill ends the node with SIGKILL, and waits until it is gone.
func (n *Node) Kill() {
	n.Signal(syscall.SIGKILL)
	<-n.Exited()
	n.Client.Close()
}

// Stop ends a running node with SIGTERM, and reports whether it shut down cleanly.
func (n *Node) Stop() error {
	if !n.Running() {
		return nil
	}
	defer n.Kill()
	n.Signal(syscall.SIGTERM)
	select {
	case <-n.Exited():
	case <-time.After(stopLimit):
		return n.explain(fmt.Errorf("still running %v after SIGTERM", stopLimit))
	}
	if err := n.Wait(); err != nil {
		return n.explain(err)
	}
	return nil
}

// Restart stops the node cleanly if it runs, starts it and waits until it is ready.
func (n *Node) Restart(ctx context.Context) error {
	if err := n.Stop(); err != nil {
		return err
	}
	if err := n.Start(); err != nil {
		return err
	}
	return n.WaitReady(ctx)
}

// WaitReady waits until the node is caught up and in touch with a leader, and
// fails at once if it exits.
func (n *Node) WaitReady(ctx context.Context) error {
	err := Until(ctx, "readiness", func() error {
		if !n.Running() {
			return nil
		}
		return n.Client.Ready(ctx, client.Timeout(probeLimit))
	})
	if err == nil && !n.Running() {
		err = errors.Join(errors.New("exited before it was ready"), n.Wait())
	}
	if err != nil && ctx.Err() == nil {
		return n.explain(err)
	}
	return err
}

// Leads reports whether the node answers and believes that it is the leader.
func (n *Node) Leads(ctx context.Context) bool {
	status, err := n.Client.ClusterStatus(ctx, client.Once(), client.Timeout(probeLimit))
	return err == nil && status.Leader == n.ID
}

// LogTail is the end of the node's log.
func (n *Node) LogTail() string {
	const lines = 25
	log, err := os.ReadFile(n.Log)
	if err != nil {
		return err.Error()
	}
	all := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(all[max(0, len(all)-lines):], "\n")
}

// explain adds the node's log to an error. It does not wrap err, or the node's exit status would become the launcher's.
func (n *Node) explain(err error) error {
	return fmt.Errorf("%s: %v; its log ends:\n%s", n.ID, err, n.LogTail())
}

// Until polls check until it returns nil, for a minute at most.
func Until(ctx context.Context, what string, check func() error) error {
	deadline := time.Now().Add(waitLimit)
	for {
		err := check()
		if err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("waited %v for %s: %w", waitLimit, what, err)
		}
		if !sleep.For(ctx, pollEvery) {
			return fmt.Errorf("waiting for %s (%v): %w", what, err, ctx.Err())
		}
	}
}
