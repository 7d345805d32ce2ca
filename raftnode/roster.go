package raftnode

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/internal/sleep"
)

const (
	surveyInterval = time.Second
	helloTimeout   = time.Second
	// reportLifetime is how long after its last report a member counts as up.
	reportLifetime = 5 * surveyInterval
	// maxClockSkew is how far a leader's clock may be from the majority's.
	maxClockSkew = 2 * time.Second
)

// report is what nodes tell each other about themselves, once a second.
type report struct {
	ID         raft.ServerID `json:"id"`
	Address    string        `json:"address"`
	Cluster    string        `json:"cluster"`
	Origin     string        `json:"origin"`
	Supersedes string        `json:"supersedes"`
	Founders   []raft.Server `json:"founders"`
	Members    []raft.Server `json:"members"`
	Leader     raft.Server   `json:"leader"`
	Term       uint64        `json:"term"`
	Clock      time.Time     `json:"clock"`
	Applied    uint64        `json:"applied"`
	Stale      time.Duration `json:"stale"`
	Release    string        `json:"release"`
	ZoneRules  string        `json:"zone_rules"`
	// Knows is the newest command version of the node's build.
	Knows   uint64  `json:"knows"`
	Replica bool    `json:"replica"`
	MayLead bool    `json:"may_lead"`
	Unready string  `json:"unready"`
	Disk    DiskUse `json:"disk"`
	// Verified is the last comparison that the node led, if any.
	Verified *Verified `json:"verified"`
}

func (n *Node) report() report {
	who, l := n.disk.identity.Load(), n.leader.Load()
	r := report{
		ID: n.id, Address: n.config.Address, Cluster: who.Cluster, Origin: who.Origin, Supersedes: who.Supersedes,
		Founders: who.Founders, Members: n.members(), Leader: l.Server, Term: l.term, Clock: n.config.Clock(),
		Applied: n.state.Applied(), Stale: n.Staleness(), Release: n.config.Release, Knows: fsm.Version,
		Replica: n.config.Replica, MayLead: n.unfit() == nil && !n.draining.Load(),
		Disk: *n.space.Load(), Verified: n.verified.Load(),
	}
	if n.config.ZoneRules != nil {
		r.ZoneRules = n.config.ZoneRules()
	}
	if err := n.Ready(); err != nil {
		r.Unready = err.Error()
	}
	return r
}

// roster remembers the last report from each node of this cluster.
type roster struct {
	mu      sync.RWMutex
	reports map[raft.ServerID]heard
	clocks  map[raft.ServerID]reading
}

type heard struct {
	report
	at time.Time
}

func (h heard) fresh() bool { return time.Since(h.at) < reportLifetime }

// reading is what another node's clock showed at a moment of this node's monotonic
// time. It can still confirm this node's clock after the other node has gone down.
type reading struct{ showed, at time.Time }

func newRoster() *roster {
	return &roster{reports: map[raft.ServerID]heard{}, clocks: map[raft.ServerID]reading{}}
}

func (r *roster) note(from report) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reports[from.ID] = heard{from, time.Now()}
}

func (r *roster) noteClock(id raft.ServerID, clock reading) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.clocks[id] = clock
}

// noteSilence stops a member from counting as up, and keeps its address.
func (r *roster) noteSilence(id raft.ServerID, since time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last, known := r.reports[id]; known && last.at.Before(since) {
		r.reports[id] = heard{report: last.report}
	}
}

// recent returns a node's last report, and whether that node is up and can work with this one.
func (r *roster) recent(id raft.ServerID) (report, bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	last := r.reports[id]
	return last.report, last.fresh() && last.outdated() == nil
}

// outdatedPeer returns an error if a node that is up runs a release that this one cannot run beside.
func (r *roster) outdatedPeer() error {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, id := range slices.Sorted(maps.Keys(r.reports)) {
		if last := r.reports[id]; last.fresh() && last.outdated() != nil {
			return last.outdated()
		}
	}
	return nil
}

// address prefers what a node says itself to what the membership lists, so that
// nodes that have moved can form the majority that records their move.
func (r *roster) address(id raft.ServerID, listed raft.ServerAddress) string {
	if last, _ := r.recent(id); last.Address != "" {
		return last.Address
	}
	return string(listed)
}

// skew is how far a node's clock is ahead of now.
func (r *roster) skew(id raft.ServerID, now time.Time) (time.Duration, bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	clock, known := r.clocks[id]
	return clock.showed.Add(time.Since(clock.at)).Sub(now), known
}

// clockConfirmed reports whether a majority of the voters agree that it is now.
func (n *Node) clockConfirmed(now time.Time) bool {
	return majority(n.members(), func(id raft.ServerID) bool {
		skew, known := n.roster.skew(id, now)
		return id == n.id || known && skew.Abs() <= maxClockSkew
	})
}

// majority reports whether more than half of the voters among members count.
func majority(members []raft.Server, counts func(raft.ServerID) bool) bool {
	margin := 0
	for _, m := range voters(members) {
		if counts(m.ID) {
			margin++
		} else {
			margin--
		}
	}
	return margin > 0
}

// whileUp returns a context that ends once a member has missed three surveys.
// It bounds waits that have no sensible fixed timeout, such as loading a snapshot.
func (n *Node) whileUp(ctx context.Context, id raft.ServerID) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for missed := 0; missed < 3 && sleep.For(ctx, surveyInterval); {
			missed++
			if _, up := n.roster.recent(id); up {
				missed = 0
			}
		}
	}()
	return ctx, cancel
}

// hello sends this node's report to another node, and returns that node's.
// A release that this one cannot run beside gives an error as well as its report.
func (n *Node) hello(ctx context.Context, with raft.Server) (theirs report, err error) {
	ctx, cancel := context.WithTimeout(ctx, helloTimeout)
	defer cancel()
	mine, sent := n.report(), time.Now()
	if err := n.call(ctx, with, callHello, mine, &theirs); err != nil {
		n.roster.noteSilence(with.ID, sent)
		return theirs, err
	}
	if theirs.Cluster == mine.Cluster {
		n.roster.note(theirs)
	}
	if err := theirs.outdated(); err != nil {
		return theirs, err
	}
	if theirs.Cluster == mine.Cluster {
		n.roster.noteClock(theirs.ID, reading{theirs.Clock, sent.Add(time.Since(sent) / 2)})
	}
	return theirs, nil
}

func (n *Node) answerHello(_ context.Context, theirs report) (report, error) {
	mine := n.report()
	if theirs.Cluster == mine.Cluster {
		n.roster.note(theirs)
	} else if mine.replaces(theirs) {
		n.fail(wiped(n.config.ID))
	} else if err := n.recoveredByMistake(theirs); err != nil {
		n.fail(err)
	}
	return mine, nil
}

// replaces reports whether r comes from the only founder of other's cluster, restarted on an
// empty directory. Its --peers names only itself, so it has founded a second cluster by mistake.
func (r report) replaces(other report) bool {
	former, listed := findName(other.Members, nameOf(r.ID))
	return listed && string(former.Address) == r.Address && len(r.Members) == 1 && len(r.Founders) == 1 &&
		r.Origin == "" && r.Supersedes == ""
}

// survey says hello to every member at once, this node too, and returns the answers.
func (n *Node) survey(ctx context.Context) map[raft.ServerID]report {
	members := n.members()
	reports, errs := each(members, func(m raft.Server) (report, error) {
		if m.ID == n.id {
			return n.answerHello(ctx, n.report())
		}
		return n.hello(ctx, m)
	})
	answers := map[raft.ServerID]report{}
	for i, m := range members {
		if errs[i] == nil {
			answers[m.ID] = reports[i]
		}
	}
	return answers
}

// each asks all of members at once.
func each[T any](members []raft.Server, ask func(raft.Server) (T, error)) ([]T, []error) {
	answers, errs := make([]T, len(members)), make([]error, len(members))
	var asking sync.WaitGroup
	for i, m := range members {
		asking.Go(func() { answers[i], errs[i] = ask(m) })
	}
	asking.Wait()
	return answers, errs
}
