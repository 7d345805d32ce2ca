package feed

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	// keepAliveEvery is within what proxies allow a quiet connection. Only a
	// write can tell that a reader has gone.
	keepAliveEvery = 5 * time.Second
	checkEvery     = time.Second
)

// JSON returns the event as the API words it.
func (i *Item) JSON() []byte {
	data, _ := json.Marshal(&i.Event) // Its texts are all ASCII.
	return data
}

// encoded returns a server-sent event. It has no name, so that one listener hears every type.
func (i *Item) encoded() []byte {
	if i.frame == nil {
		i.frame = fmt.Appendf(nil, "id: %d\ndata: %s\n\n", i.Seq, i.JSON())
	}
	return i.frame
}

// Stream is a follower's events as the body of a text/event-stream.
type Stream struct {
	ctx      context.Context
	follower *Follower
	allowed  func() bool
	checks   *time.Ticker

	unread  bytes.Buffer
	wroteAt time.Time
}

// NewStream returns a body that ends with ctx, or as soon as allowed says no.
// It opens with its cursor, so even a reader who has had no event resumes without a gap.
func NewStream(ctx context.Context, follower *Follower, allowed func() bool) *Stream {
	s := &Stream{ctx: ctx, follower: follower, allowed: allowed, checks: time.NewTicker(checkEvery), wroteAt: time.Now()}
	s.unread.WriteString("retry: 1000\n")
	s.keepAlive(follower.after)
	return s
}

// Read waits for something to send. Whatever ends the stream, it ends between
// events, and the reader hears the cause when it asks again.
func (s *Stream) Read(p []byte) (int, error) {
	for s.unread.Len() == 0 {
		select {
		case <-s.follower.News():
		case <-s.checks.C:
		case <-s.ctx.Done():
		}
		page, err := s.follower.Take()
		if err != nil || s.ctx.Err() != nil || !s.allowed() {
			return 0, io.EOF
		}
		s.write(page)
	}
	return s.unread.Read(p)
}

// keepAlive carries the cursor, which moves past the events that the reader does not
// see, and so never grows too old. It is a named event, since a script cannot hear a comment.
func (s *Stream) keepAlive(cursor uint64) {
	fmt.Fprintf(&s.unread, "event: keep-alive\nid: %d\ndata: {}\n\n", cursor)
}

func (s *Stream) write(page Page) {
	if s.unread.Cap() > 16<<10 {
		s.unread = bytes.Buffer{} // Ten thousand streams must not each keep room for a backlog.
	}
	for _, item := range page.Items {
		s.unread.Write(item.encoded())
	}
	if len(page.Items) == 0 && time.Since(s.wroteAt) >= keepAliveEvery {
		s.keepAlive(page.Through)
	}
	if s.unread.Len() > 0 {
		s.wroteAt = time.Now()
	}
}

// Close is called once, and not during Read.
func (s *Stream) Close() error {
	s.checks.Stop()
	s.follower.Close()
	return nil
}
