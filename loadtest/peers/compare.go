package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/maitred/maitred/loadtest"
	"github.com/maitred/maitred/loadtest/demand"
)

const (
	allWork  = "search,booking,spread,stampede,one-client,busy-hour,names,node"
	allPeers = "redis,fasthttp,postgres,etcd"
)

// comparison is a run. maitred stays up throughout, and one peer at a time joins it.
type comparison struct {
	*lab
	options *runCommand
	maitred *maitred
	// These two are compared with several peers, and are tuned only once.
	searches, bookings *entrant
	result             result
}

// step is a part of a run. It is skipped unless the flags select some of its work, and its peer if it has one.
type step struct {
	peer, work string
	program    string
	run        func(*comparison, context.Context) error
}

func (o *runCommand) wants(work string) bool {
	return slices.ContainsFunc(strings.Split(work, ","), func(w string) bool { return slices.Contains(o.Only, w) })
}

func (o *runCommand) steps() []step {
	// Searches come before any booking, while every system has the very same book.
	return slices.DeleteFunc([]step{
		{"", "node", "", (*comparison).node},
		{"redis", "search", "redis-server", (*comparison).againstRedis},
		{"fasthttp", "search", "", (*comparison).againstConstantBody},
		{"postgres", "search,names,one-client,booking,stampede", "postgres", (*comparison).againstPostgres},
		{"", "busy-hour", "", (*comparison).busyHour},
		{"", "spread", "", (*comparison).spread},
		{"etcd", "booking", "etcd", (*comparison).againstEtcd},
		{"", "one-client,booking,stampede,busy-hour,spread", "", (*comparison).audit},
	}, func(s step) bool { return !o.wants(s.work) || s.peer != "" && !slices.Contains(o.Peers, s.peer) })
}

func compare(ctx context.Context, options *runCommand, progress io.Writer) (result, error) {
	c := &comparison{options: options, result: result{
		Restaurants: options.Restaurants, Days: options.Days, Reservations: options.Reservations, Cores: runtime.NumCPU(),
	}}
	for _, s := range options.steps() {
		if s.program == "" {
			continue
		}
		version, err := execute(exec.CommandContext(ctx, s.program, "--version"))
		if err != nil {
			return result{}, fmt.Errorf("install %s, or leave it out of --peers: %w", s.peer, err)
		}
		version, _, _ = strings.Cut(version, "\n")
		version, _, _ = strings.Cut(version, " sha=")
		c.result.Versions = append(c.result.Versions, version)
	}
	var err error
	if c.lab, err = openLab(options.settings, progress); err != nil {
		return result{}, err
	}
	defer c.close()
	if c.maitred, err = c.startMaitred(ctx); err != nil {
		return result{}, err
	}
	defer c.maitred.stop()
	c.searches = c.maitred.doing("search", loadtest.ToFollower, 64, 256)
	c.bookings = c.maitred.doing("booking", loadtest.ToLeader, 256, 512, 1024, 2048)
	for _, s := range options.steps() {
		if err = s.run(c, ctx); err != nil {
			break
		}
	}
	return c.result, err
}

// race compares maitred's rate with a peer's, and adds a row whose target is a multiple of the peer's.
func (c *comparison) race(
	ctx context.Context, work string, figure func(sample) float64, times float64, ours, theirs *entrant, notes ...string,
) error {
	a, b, err := c.contest(ctx, work+", against "+theirs.name, ours, theirs)
	if err != nil {
		return err
	}
	notes = append(notes, fmt.Sprintf("%d and %d clients", ours.clients[0], theirs.clients[0]))
	r := against(work, "/s", a.median(figure), theirs.name, b.median(figure), atLeast, times)
	r.Note, r.Repeats = strings.Join(notes, "; "), [][]float64{a.each(figure), b.each(figure)}
	c.result.add(r)
	return nil
}

func (c *comparison) node(ctx context.Context) error {
	c.log("Restarting a node")
	f, err := c.maitred.footprint(ctx)
	if err != nil {
		return err
	}
	heap := alone("Each node: heap", "GB", f.heapBytes/1e9, 1.5)
	heap.Note = fmt.Sprintf("in use, garbage included; next collected at %.2f GB", f.heapGoalBytes/1e9)
	c.result.add(heap, alone("Each node: state", "GB", f.stateBytes/1e9, 4),
		alone("Each node: ready after a restart", "s", f.ready.Seconds(), 15))
	return nil
}

const searchWork, bookingWork = "Search, 50 results", "Bookings at the leader"

func (c *comparison) raceSearch(ctx context.Context, theirs *entrant, search searcher) error {
	agreement, err := c.agree(ctx, theirs.name, search)
	if err != nil {
		return err
	}
	return c.race(ctx, searchWork, granted, 5, c.searches, theirs, agreement)
}

func (c *comparison) againstRedis(ctx context.Context) error {
	r := &redis{lab: c.lab}
	defer r.stop()
	if err := r.start(ctx); err != nil {
		return err
	}
	return c.raceSearch(ctx, c.searchingAt("Redis", r.front), r.search)
}

func (c *comparison) againstConstantBody(ctx context.Context) error {
	if err := c.tune(ctx, c.searches); err != nil { // That measures the size of an answer.
		return err
	}
	size := strconv.Itoa(c.maitred.answerBytes)
	s, address, err := c.startFront(ctx, "--bytes", size)
	if s != nil {
		defer s.stop(syscall.SIGKILL)
	}
	if err != nil {
		return err
	}
	return c.race(ctx, searchWork, granted, 0.6, c.searches, c.searchingAt("fasthttp", address),
		"a constant body of "+size+" bytes")
}

func (c *comparison) againstPostgres(ctx context.Context) error {
	p := &postgres{lab: c.lab}
	defer os.RemoveAll(filepath.Join(c.scratch, "postgres"))
	defer p.stop()
	err := p.start(ctx)
	anyTable := func() func(demand.Guests) table { return c.anyTable }
	if err == nil && c.options.wants("search") {
		err = c.raceSearch(ctx, p.searching(), p.search)
	}
	if err == nil && c.options.wants("names") {
		err = c.names(ctx, p)
	}
	if err == nil && c.options.wants("booking") {
		err = c.race(ctx, bookingWork, granted, 5, c.bookings, p.booking(anyTable, 16, 32, 64, 128, 256))
	}
	if err == nil && c.options.wants("one-client") {
		err = c.oneClient(ctx, p.booking(anyTable, 1))
	}
	if err == nil && c.options.wants("stampede") {
		err = c.race(ctx, "Stampede, decisions", decided, 8, c.maitred.doing("stampede",
			loadtest.ToLeader, 256, 512, 1024, 2048), p.booking(c.stampede, 16, 32, 64, 128, 256))
	}
	if err != nil {
		return err
	}
	return p.audit(ctx)
}

func (c *comparison) names(ctx context.Context, p *postgres) error {
	ours, ourErr := c.recall(ctx, c.maitred.named)
	theirs, theirErr := c.recall(ctx, p.named)
	if err := errors.Join(ourErr, theirErr); err != nil {
		return err
	}
	c.result.add(against("Misspelt name: in the top three", "%", ours, "PostgreSQL", theirs, atLeast, 1))
	return c.race(ctx, "Misspelt name", granted, 5, c.maitred.doing("name-search", loadtest.ToFollower, 16, 64),
		p.searchingByName())
}

func (c *comparison) oneClient(ctx context.Context, theirs *entrant) error {
	a, b, err := c.contest(ctx, "One client booking", c.maitred.doing("booking", loadtest.ToLeader, 1), theirs)
	if err != nil {
		return err
	}
	tail := alone("One client booking: p99", "ms", a.median(p99), 3)
	tail.Note = fmt.Sprintf("PostgreSQL's is %.2f ms", b.median(p99))
	c.result.add(against("One client booking: p50", "ms", a.median(p50), theirs.name, b.median(p50), atMost, 2), tail)
	return nil
}

func (c *comparison) busyHour(ctx context.Context) error {
	const work = "Four times the busy hour"
	c.log(work)
	plan, err := loadtest.BuiltIn("busy-hour", loadtest.Shape{Duration: 5 * c.options.Duration, Scale: 4})
	if err != nil {
		return err
	}
	syscall.Sync() // A peer may have left writes behind.
	s, err := c.maitred.site.Measure(ctx, plan)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	c.result.add(
		alone(work+": errors and dropped", "", s.Metrics["errors"]["count"]+s.Metrics["dropped_iterations"]["count"], 0),
		alone(work+": search p99", "ms", s.Metrics["search_duration"]["p(99)"], 10),
		alone(work+": booking p99", "ms", s.Metrics["booking_duration"]["p(99)"], 25))
	return nil
}

func (c *comparison) spread(ctx context.Context) error {
	if err := c.tune(ctx, c.bookings); err != nil {
		return err
	}
	atLeader := *c.bookings
	atLeader.name = "at the leader"
	return c.race(ctx, "Bookings spread over three nodes",
		granted, 0.7, c.maitred.doing("booking", loadtest.ToAll, 512, 1024, 2048), &atLeader)
}

func (c *comparison) againstEtcd(ctx context.Context) error {
	e := &etcd{lab: c.lab}
	defer e.stop()
	if err := e.start(ctx); err != nil {
		return err
	}
	if err := c.race(ctx, bookingWork, granted, 5, c.bookings, e.booking()); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return e.audit(ctx)
}

func (c *comparison) audit(ctx context.Context) error {
	c.log("Auditing maitred's book")
	a := c.maitred.site.Audit(ctx)
	r := alone("Audit: findings", "", float64(len(a.Findings)), 0)
	r.Note = strings.Join(append(a.Findings, fmt.Sprintf("%d of %d bookings checked", a.Checked, a.Acknowledged)), "; ")
	c.result.add(r)
	return nil
}
