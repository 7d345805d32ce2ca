// Package devcluster runs a cluster of real `maitred serve` processes on
// loopback, for `dev`, load tests, the fault tester and tests.
//
// No node outlives its launcher: each one exits when its standard input
// closes. A cluster's secrets and Raft addresses are kept in its directory, so
// that opening the directory again brings back the same cluster.
package devcluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/client"
)

// Config describes a cluster. Binary and Dir are required.
type Config struct {
	// Binary is the maitred program that the nodes run.
	Binary string
	// Dir holds each node's data directory and log.
	Dir string
	// Nodes is the number of founding nodes. The default is 3.
	Nodes int
	// Port is the first node's HTTP port, and the others follow it. Zero takes free ports.
	Port int
	// Args and Env are added to every node's command line and environment.
	Args, Env []string
	// EnvOf, if set, adds to Env what depends on the founding nodes' HTTP addresses.
	EnvOf func(urls []string) []string
}

// Cluster is a set of nodes, running or not.
type Cluster struct {
	// Nodes are n1, n2 and so on. Add appends to them, and must not run beside other methods.
	Nodes []*Node
	// Token is the admin token.
	Token string
	// Secret is the cluster secret.
	Secret string

	config Config
	claims []net.PacketConn // closed by the garbage collector
}

// identity is what must stay the same for a directory's nodes to find each other again.
type identity struct {
	Token  string   `json:"token"`
	Secret string   `json:"secret"`
	Raft   []string `json:"raft"`
}

// New lays a cluster out without starting it, so that its nodes can be adjusted first.
func New(config Config) (*Cluster, error) {
	config.Nodes = cmp.Or(config.Nodes, 3)
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, err
	}
	c := &Cluster{config: config}
	known, err := c.loadIdentity(filepath.Join(config.Dir, "cluster.json"))
	if err != nil {
		return nil, err
	}
	web, err := c.httpAddresses(len(known.Raft))
	if err != nil {
		return nil, err
	}
	c.Token, c.Secret = known.Token, known.Secret
	var peers []string
	for i, raft := range known.Raft {
		n, err := c.newNode(web[i], raft)
		if err != nil {
			return nil, err
		}
		peers = append(peers, n.ID+"="+raft)
	}
	for _, n := range c.Nodes {
		n.Membership = []string{"--peers", strings.Join(peers, ",")}
		if config.EnvOf != nil {
			n.Env = append(n.Env, config.EnvOf(c.URLs())...)
		}
	}
	return c, nil
}

// Start runs a cluster and waits until every node is ready. The caller must Close it.
func Start(ctx context.Context, config Config) (*Cluster, error) {
	c, err := New(config)
	if err != nil {
		return nil, err
	}
	for _, n := range c.Nodes {
		if err := errors.Join(checkFree(n.HTTP), checkFree(n.Raft)); err != nil {
			return nil, err
		}
	}
	if err := c.Start(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) loadIdentity(path string) (identity, error) {
	var known identity
	stored, err := os.ReadFile(path)
	if err == nil {
		if err := json.Unmarshal(stored, &known); err != nil {
			return known, fmt.Errorf("reading %s: %w", path, err)
		}
		for _, address := range known.Raft {
			_ = c.claim(address) // Start reports a port that is really in use.
		}
		return known, nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return known, err
	}
	known = identity{Token: rand.Text() + rand.Text(), Secret: rand.Text() + rand.Text()}
	if known.Raft, err = c.freeAddresses(c.config.Nodes); err != nil {
		return known, err
	}
	if stored, err = json.Marshal(known); err != nil {
		return known, err
	}
	return known, os.WriteFile(path, stored, 0o600)
}

func (c *Cluster) newNode(http, raft string) (*Node, error) {
	id := fmt.Sprintf("n%d", len(c.Nodes)+1)
	n := &Node{
		ID: id, HTTP: http, Raft: raft, URL: "http://" + http,
		Dir:    filepath.Join(c.config.Dir, id),
		Log:    filepath.Join(c.config.Dir, id+".log"),
		Binary: c.config.Binary,
		Args:   slices.Clone(c.config.Args),
		Env:    append([]string{"MAITRED_CLUSTER_SECRET=" + c.Secret, "MAITRED_ADMIN_TOKEN=" + c.Token}, c.config.Env...),
	}
	var err error
	if n.Client, err = client.New([]string{n.URL}, c.Token); err != nil {
		return nil, err
	}
	c.Nodes = append(c.Nodes, n)
	return n, nil
}

// Add lays out a node that joins through another once it is started.
func (c *Cluster) Add(through *Node) (*Node, error) {
	free, err := c.freeAddresses(2)
	if err != nil {
		return nil, err
	}
	n, err := c.newNode(free[0], free[1])
	if err != nil {
		return nil, err
	}
	n.Membership = []string{"--join", through.Raft}
	return n, nil
}

// Start runs the nodes that are not running, and waits until all are ready.
func (c *Cluster) Start(ctx context.Context) error {
	for _, n := range c.Nodes {
		if !n.Running() {
			if err := n.Start(); err != nil {
				return err
			}
		}
	}
	// Wait for all at once, so that the error comes from a node that exits and not from another that is waiting for it.
	waits, ctx := errgroup.WithContext(ctx)
	for _, n := range c.Nodes {
		waits.Go(func() error { return n.WaitReady(ctx) })
	}
	return waits.Wait()
}

// URLs are the nodes' HTTP addresses.
func (c *Cluster) URLs() []string {
	var urls []string
	for _, n := range c.Nodes {
		urls = append(urls, n.URL)
	}
	return urls
}

// Client returns a new admin's client of all the nodes.
func (c *Cluster) Client() *client.Client {
	all, err := client.New(c.URLs(), c.Token)
	if err != nil {
		panic(err) // Each address has already made a node's client.
	}
	return all
}

// Env is the environment in which client commands reach this cluster.
func (c *Cluster) Env() []string {
	return append(os.Environ(), "MAITRED_URL="+strings.Join(c.URLs(), ","), "MAITRED_TOKEN="+c.Token)
}

// Leader waits for a running node that says that it leads.
func (c *Cluster) Leader(ctx context.Context) (*Node, error) {
	var leader *Node
	err := Until(ctx, "a leader", func() error {
		for _, n := range c.Nodes {
			if n.Running() && n.Leads(ctx) {
				leader = n
				return nil
			}
		}
		return errors.New("no running node leads")
	})
	return leader, err
}

// Others are all the nodes but one.
func (c *Cluster) Others(than *Node) []*Node {
	return slices.DeleteFunc(slices.Clone(c.Nodes), func(n *Node) bool { return n == than })
}

// Stop shuts all the nodes down cleanly.
func (c *Cluster) Stop() error {
	errs := make([]error, len(c.Nodes))
	var stopping sync.WaitGroup
	for i, n := range c.Nodes {
		stopping.Go(func() { errs[i] = n.Stop() })
	}
	stopping.Wait()
	return errors.Join(errs...)
}

// Close kills all the nodes. Their directories stay, and Start brings them back.
func (c *Cluster) Close() {
	var killing sync.WaitGroup
	for _, n := range c.Nodes {
		killing.Go(n.Kill)
	}
	killing.Wait()
}
