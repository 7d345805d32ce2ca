package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/loadtest/pump"
)

// serveCommand is an HTTP server in a process of its own, as maitred's is.
type serveCommand struct {
	Listen string `required:""`
	Redis  string `help:"Search this Redis."`
	Bytes  int    `help:"Or else answer with a constant body of this size."`
}

func (c *serveCommand) Run(ctx context.Context) error {
	debug.SetGCPercent(2000) // Its heap is tiny, and would be collected all the time.
	body := bytes.Repeat([]byte(" "), c.Bytes)
	handler := func(request *fasthttp.RequestCtx) {
		request.SetContentType("application/json")
		request.Response.SetBodyRaw(body)
	}
	if c.Redis != "" {
		redis, err := dialRedis(c.Redis)
		if err != nil {
			return err
		}
		defer redis.Close()
		handler = (&redisFront{redis: redis}).serve
	}
	// The buffer lets an answer leave in one system call.
	server := &fasthttp.Server{Handler: handler, WriteBufferSize: 32 << 10, NoDefaultServerHeader: true}
	context.AfterFunc(ctx, func() { _ = server.Shutdown() })
	return server.ListenAndServe(c.Listen)
}

func (l *lab) startFront(ctx context.Context, flags ...string) (s *server, address string, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, "", err
	}
	free, err := devcluster.FreeAddresses(1)
	if err != nil {
		return nil, "", err
	}
	if s, err = l.start("front", exec.CommandContext(ctx, self,
		append([]string{"serve", "--listen", free[0]}, flags...)...)); err != nil {
		return nil, "", err
	}
	return s, free[0], s.await(ctx, func() error {
		conn, err := net.Dial("tcp", free[0])
		if err == nil {
			conn.Close()
		}
		return err
	})
}

// searchingAt returns an entrant that sends a front end the same searches as maitred gets.
func (b *book) searchingAt(name, address string) *entrant {
	return &entrant{name: name, clients: []int{64, 256},
		try: func(ctx context.Context, clients int, length time.Duration) (sample, error) {
			m, err := pumped(ctx, clients, length, func(m metered) pump.Client { return &frontClient{m, b, address} })
			if err != nil {
				return sample{}, err
			}
			return m.sample()
		}}
}

type frontClient struct {
	metered
	book    *book
	address string
}

func (c *frontClient) Dial() (net.Conn, error) { return net.Dial("tcp", c.address) }

func (c *frontClient) Ask(out []byte, now time.Time) []byte {
	c.asked = now
	search, _ := c.book.anySearch(c.guests)
	return append(search.AppendPath(append(out, "GET "...), c.book.dates), " HTTP/1.1\r\nHost: peer\r\n\r\n"...)
}

func (c *frontClient) Hear(arrived []byte) (bool, error) {
	answer, whole, err := pump.ReadAnswer(arrived)
	if !whole || err != nil {
		return false, err
	}
	if answer.Status != fasthttp.StatusOK {
		return false, fmt.Errorf("HTTP %d: %s", answer.Status, strconv.Quote(string(answer.Body)))
	}
	c.record(c.asked, true, nil)
	return true, nil
}
