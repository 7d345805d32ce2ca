package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// lab is a directory of loaded books, and a scratch directory in it for the copies that a run changes.
type lab struct {
	settings
	*book
	books, scratch string
	lock           *os.File
	log            func(format string, args ...any)
}

func openLab(s settings, progress io.Writer) (*lab, error) {
	l := &lab{settings: s, scratch: filepath.Join(s.Dir, "maitred-peers-scratch"), log: logger(progress)}
	var err error
	if l.book, err = newBook(s); err != nil {
		return nil, err
	}
	// A book is for certain dates, so yesterday's is of no use.
	l.books = filepath.Join(s.Dir, fmt.Sprintf("%s-%dx%dx%d", l.dates[0], s.Restaurants, s.Days, s.Reservations))
	if err := os.MkdirAll(l.books, 0o755); err != nil {
		return nil, err
	}
	if l.lock, err = os.Open(s.Dir); err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(l.lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		l.lock.Close()
		return nil, fmt.Errorf("another run is using %s: %w", s.Dir, err)
	}
	return l, errors.Join(os.RemoveAll(l.scratch), os.Mkdir(l.scratch, 0o755))
}

func (l *lab) close() {
	os.RemoveAll(l.scratch)
	l.lock.Close()
}

// loaded returns the path of a system's book, which load makes unless an earlier run did.
func (l *lab) loaded(name string, load func(path string) error) (string, error) {
	kept, unfinished := filepath.Join(l.books, name), filepath.Join(l.scratch, "loading-"+name)
	if _, err := os.Stat(kept); err == nil {
		return kept, nil
	}
	l.log("Loading %s", kept)
	if err := l.fill(); err != nil {
		return "", err
	}
	if err := load(unfinished); err != nil {
		return "", fmt.Errorf("loading %s: %w", name, err)
	}
	return kept, os.Rename(unfinished, kept)
}

// execute runs a program to its end.
func execute(cmd *exec.Cmd) (output string, err error) {
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %v\n%s", strings.Join(cmd.Args, " "), err, &complaint)
	}
	return strings.TrimSpace(string(out)), nil
}

// duplicate copies a file or a directory, with its owner.
func duplicate(ctx context.Context, from, to string) error {
	_, err := execute(exec.CommandContext(ctx, "cp", "-Rp", from, to))
	return err
}

// server is a running program.
type server struct {
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

func (l *lab) start(name string, cmd *exec.Cmd) (*server, error) {
	s := &server{cmd: cmd, log: filepath.Join(l.scratch, name+".log"), exited: make(chan struct{})}
	log, err := os.Create(s.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // await reports an early exit, with the log.
		close(s.exited)
	}()
	return s, nil
}

// await polls until ready returns nil, the server exits, or ten minutes have passed.
func (s *server) await(ctx context.Context, ready func() error) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	for err := ready(); err != nil; err = ready() {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return errors.Join(ctx.Err(), err)
		case <-s.exited:
			log, _ := os.ReadFile(s.log)
			return fmt.Errorf("%s exited, and its log ends:\n%s", s.cmd.Path, log[max(0, len(log)-2000):])
		}
	}
	return nil
}

func (s *server) stop(signal syscall.Signal) {
	_ = s.cmd.Process.Signal(signal) // It fails only for a process that has ended.
	<-s.exited
}

// servers are those of one system.
type servers []*server

func (all servers) stop(signal syscall.Signal) {
	for _, s := range all {
		s.stop(signal)
	}
}
