package client

import (
	"context"
	"io"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
)

const (
	changeTimeout = 15 * time.Second
	verifyTimeout = 5 * time.Minute
	backupTimeout = 6 * time.Hour
)

// ClusterStatus returns the cluster as one node sees it. It needs no quorum.
func (c *Client) ClusterStatus(ctx context.Context, options ...Option) (wire.Cluster, error) {
	return fetch[wire.Cluster](ctx, c, call{method: fasthttp.MethodGet, path: "/v1/cluster", aboutNode: true}, options)
}

// RemoveNode takes a member out of the cluster, unless that would lose the quorum.
func (c *Client) RemoveNode(ctx context.Context, id string, options ...Option) error {
	return c.do(ctx, call{method: fasthttp.MethodDelete, path: pathTo("/v1/cluster/nodes", id), timeout: changeTimeout}, options)
}

// Verify compares the replicas. Check the answer's OK: replicas that differ are not an error.
func (c *Client) Verify(ctx context.Context, options ...Option) (wire.Verification, error) {
	r := call{method: fasthttp.MethodPost, path: "/v1/cluster/verify", timeout: verifyTimeout}
	return fetch[wire.Verification](ctx, c, r, options)
}

// Backup streams a backup file to w. A transfer that breaks is not repeated.
// With the option Stale it needs no quorum, and may lack the newest writes.
func (c *Client) Backup(ctx context.Context, w io.Writer, options ...Option) error {
	r := call{method: fasthttp.MethodGet, path: "/v1/cluster/backup", aboutNode: true, timeout: backupTimeout}
	r.out = cancellable{ctx, w}
	return c.do(ctx, r, options)
}

type cancellable struct {
	ctx context.Context
	to  io.Writer
}

func (c cancellable) Write(b []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.to.Write(b)
}
