package api

import (
	"io"
	"net"
	"runtime/pprof"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/refusal"
)

const maxProfileSeconds = 60

// clusterRoutes are all local: the node finds the leader itself where it needs one.
func (s *Server) clusterRoutes() []route {
	return []route{
		{"GET", "/v1/cluster", local, nil, func(r *request) error {
			return r.answer(fasthttp.StatusOK, s.service.ClusterStatus(), nil)
		}},
		{"DELETE", "/v1/cluster/nodes/{id}", local, nil, func(r *request) error {
			return r.answerNothing(s.service.RemoveNode(r.segment("id")))
		}},
		{"POST", "/v1/cluster/verify", local, nil, func(r *request) error {
			verification, err := s.service.Verify()
			return r.answer(fasthttp.StatusOK, verification, err)
		}},
		{"GET", "/v1/cluster/backup", local, nil, s.backup},
		{"GET", "/v1/cluster/profiles/{name}", local, []string{"seconds"}, s.profile},
	}
}

func (s *Server) backup(r *request) error {
	stale := r.choice("consistency", false, "stale", "strong")
	if err := r.Err(); err != nil {
		return err
	}
	backup, err := s.service.Backup(&r.call, stale)
	if err != nil {
		return err
	}
	body, feed := io.Pipe()
	go func() {
		defer backup.Close()
		feed.CloseWithError(backup.Stream(feed))
	}()
	r.http.SetContentType("application/octet-stream")
	r.http.SetBodyStream(longBody{body, r.http.Conn()}, -1)
	return nil
}

// longBody gives each part of an answer the time that fasthttp allows for the
// whole, so only a client that stops reading is cut off.
type longBody struct {
	io.ReadCloser
	conn net.Conn
}

func (b longBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	_ = b.conn.SetWriteDeadline(time.Now().Add(writeTimeout)) // A closed connection fails the write.
	return n, err
}

// profile answers in the format of `go tool pprof`.
func (s *Server) profile(r *request) error {
	seconds := r.optionalInteger("seconds", 10, 1, maxProfileSeconds)
	if err := r.Err(); err != nil {
		return err
	}
	r.http.SetContentType("application/octet-stream")
	switch name := r.segment("name"); name {
	case "heap", "allocs", "goroutine":
		return pprof.Lookup(name).WriteTo(r.http, 0)
	case "cpu":
		if err := pprof.StartCPUProfile(r.http); err != nil {
			return refusal.New(refusal.Unavailable, "this node is already taking a CPU profile; retry when that ends")
		}
		defer pprof.StopCPUProfile()
		select {
		case <-time.After(time.Duration(seconds) * time.Second):
		case <-r.http.Done():
		}
		return nil
	}
	return refusal.New(refusal.NotFound, "the profiles are cpu, heap, allocs and goroutine")
}
