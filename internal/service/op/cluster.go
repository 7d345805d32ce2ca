package op

import (
	"io"
	"runtime/pprof"
	"time"

	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/cluster"
)

// These are all Local: the node finds the leader itself where it needs one.
var (
	GetCluster    = declare("GET /v1/cluster", Local, service.Operators.OnNode(), clusterStatus)
	RemoveNode    = declare("DELETE /v1/cluster/nodes/{id}", Local, service.Operators.OnCluster(), byID(cluster.RemoveNode))
	VerifyCluster = declare("POST /v1/cluster/verify", Local, service.Operators.OnCluster(), showing(cluster.Verify))
	GetBackup     = declare("GET /v1/cluster/backup", Local, service.Admins.OnCluster(), backup)
	GetProfile    = declare("GET /v1/cluster/profiles/{name}", Local, service.Operators.OnNode(), profile, "seconds")
	GetMetrics    = declare("GET /metrics", Local, service.Operators.OnNode(), metrics)
)

var (
	GetHealth      = declare("GET /healthz", Probe, anyone, healthy)
	GetReadiness   = declare("GET /readyz", Probe, anyone, ready)
	GetDescription = declare("GET /openapi.yaml", Probe, anyone, description)
)

func clusterStatus(r *Request) error { return r.answerOK(cluster.Status(&r.Call).Cluster, nil) }

func backup(r *Request) error {
	stale := r.choice("consistency", false, "stale", "strong")
	if err := r.Err(); err != nil {
		return err
	}
	backup, err := cluster.Backup(&r.Call, stale)
	if err != nil {
		return err
	}
	body, feed := io.Pipe()
	go func() {
		defer backup.Close()
		feed.CloseWithError(backup.Stream(feed))
	}()
	r.HTTP.SetContentType("application/octet-stream")
	r.HTTP.SetBodyStream(r.longBody(body), -1)
	return nil
}

const maxProfileSeconds = 60

// profile answers in the format of `go tool pprof`.
func profile(r *Request) error {
	seconds := r.optionalInteger("seconds", 10, 1, maxProfileSeconds)
	if err := r.Err(); err != nil {
		return err
	}
	r.HTTP.SetContentType("application/octet-stream")
	switch name := r.Segment("name"); name {
	case "heap", "allocs", "goroutine":
		return pprof.Lookup(name).WriteTo(r.HTTP, 0)
	case "cpu":
		if err := pprof.StartCPUProfile(r.HTTP); err != nil {
			return reason.ProfileInProgress()
		}
		defer pprof.StopCPUProfile()
		select {
		case <-time.After(time.Duration(seconds) * time.Second):
		case <-r.HTTP.Done():
		}
		return nil
	}
	return reason.NoSuchProfile()
}

func metrics(r *Request) error {
	r.Server.Metrics(r.HTTP)
	return nil
}

func healthy(r *Request) error { return r.answerOK(map[string]bool{"ok": true}, nil) }

func ready(r *Request) error {
	if err := r.Call.Node.Ready(); err != nil {
		return reason.NodeUnavailable(err.Error())
	}
	return healthy(r)
}

func description(r *Request) error {
	r.HTTP.SuccessString("application/yaml", r.Server.Description)
	return nil
}
