//go:build faults

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/maitred/maitred/raftnode"
	"github.com/maitred/maitred/raftnode/peer"
)

// injectFaults lets the fault tester control the node's connections to its peers, and its clock.
func injectFaults(config *raftnode.Config) {
	if proxy := os.Getenv("MAITRED_DIAL_VIA"); proxy != "" {
		config.Dial = dialVia(proxy)
	}
	if path := os.Getenv("MAITRED_CLOCK_FILE"); path != "" {
		config.Clock = offsetClock(path)
	}
}

// dialVia sends every connection to proxy, with its real target on a first line.
func dialVia(proxy string) peer.DialFunc {
	return func(ctx context.Context, network, target string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, proxy)
		if err != nil {
			return nil, err
		}
		if _, err := fmt.Fprintln(conn, target); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
		return conn, nil
	}
}

// offsetClock returns a clock that is shifted by the duration last read from the file at path.
func offsetClock(path string) func() time.Time {
	var offset atomic.Int64
	read := func() {
		text, _ := os.ReadFile(path)
		if d, err := time.ParseDuration(strings.TrimSpace(string(text))); err == nil {
			offset.Store(int64(d))
		}
	}
	read()
	go func() {
		for range time.Tick(20 * time.Millisecond) {
			read()
		}
	}()
	return func() time.Time { return time.Now().Add(time.Duration(offset.Load())) }
}
