package op

import (
	"context"
	"io"
	"net"
	"time"
)

// longBody gives each part of an answer the time that fasthttp allows for the
// whole, so only a client that stops reading is cut off.
type longBody struct {
	io.ReadCloser
	conn    net.Conn
	timeout time.Duration
}

func (r *Request) longBody(body io.ReadCloser) longBody {
	return longBody{body, r.HTTP.Conn(), r.Server.WriteTimeout}
}

func (b longBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	_ = b.conn.SetWriteDeadline(time.Now().Add(b.timeout)) // A closed connection fails the write.
	return n, err
}

// endlessBody is a longBody that is cut off soon after a shutdown begins, so that
// a client who has stopped reading cannot hold the shutdown up.
type endlessBody struct {
	longBody
	release func() bool
}

func (r *Request) endlessBody(body io.ReadCloser) endlessBody {
	const grace = time.Second
	long := r.longBody(body)
	cut := func() { time.AfterFunc(grace, func() { long.conn.Close() }) }
	return endlessBody{long, context.AfterFunc(r.Server.Running, cut)}
}

func (b endlessBody) Close() error {
	b.release()
	return b.longBody.Close()
}
