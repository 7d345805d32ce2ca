package raftnode

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/raft"
)

// repeatPause is the least time between two warnings with the same message. Raft
// would warn several times a second for as long as a peer is down.
const repeatPause = 10 * time.Second

// raftLogger sends Raft's own log to log. Its routine notes become debug lines.
func raftLogger(log *slog.Logger) hclog.Logger {
	logger := hclog.NewInterceptLogger(&hclog.LoggerOptions{Output: io.Discard, Level: hclog.Off})
	logger.RegisterSink(&slogSink{log: log.With("from", "raft"), warned: map[string]time.Time{}})
	return logger
}

type slogSink struct {
	log    *slog.Logger
	mu     sync.Mutex
	warned map[string]time.Time
}

func (s *slogSink) Accept(_ string, raftLevel hclog.Level, message string, args ...any) {
	level := slog.LevelDebug
	if raftLevel >= hclog.Warn && !slices.ContainsFunc(args, routine) && s.due(message) {
		level = slog.LevelWarn
	}
	if !s.log.Enabled(context.Background(), level) {
		return
	}
	texts := make([]any, len(args))
	for i, arg := range args {
		if format, ok := arg.(hclog.Format); ok {
			arg = fmt.Sprintf(fmt.Sprint(format[0]), format[1:]...)
		}
		texts[i] = fmt.Sprint(arg)
	}
	s.log.Log(context.Background(), level, message, texts...)
}

// routine recognises the errors of a node that is merely new, catching up or stopping.
func routine(arg any) bool {
	err, _ := arg.(error)
	return errors.Is(err, raft.ErrLogNotFound) || errors.Is(err, raft.ErrNothingNewToSnapshot) ||
		errors.Is(err, raft.ErrTransportShutdown) || errors.Is(err, net.ErrClosed)
}

func (s *slogSink) due(message string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.warned[message]) < repeatPause {
		return false
	}
	s.warned[message] = time.Now()
	return true
}
