package faults

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/sleep"
)

// faultsPerRound keeps each venue's history short enough to check quickly.
const faultsPerRound = 8

// trial is one cluster's run. Faults come one at a time, from one goroutine.
type trial struct {
	config Config
	seed   uint64
	dir    string
	report *Report
	began  time.Time
	rng    *rand.Rand // The present fault's own, so that no fault shifts the next one's choices.

	cluster   *devcluster.Cluster
	network   *network
	providers *providerTrial
	feed      listener
	members   atomic.Pointer[[]*member]

	// What the clients need to know of the present fault.
	losingReplies atomic.Bool
	clockError    atomic.Int64 // nanoseconds by which two nodes' clocks may differ

	roundSkew time.Duration // by which this round's clock faults may have put replicated time ahead
	venues    []*venue      // this round's
	finished  []*venue
	recent    []porcupine.Annotation // this round's faults
}

// member is a node, with the client and the disk that the tester keeps for it.
type member struct {
	*devcluster.Node
	// reader never writes, so its reads carry no index that would hide a stale answer.
	reader *client.Client
	disk   *disk // nil without Config.Disks
}

func newTrial(config Config, seed uint64, dir string, report *Report) *trial {
	return &trial{config: config, seed: seed, dir: dir, report: report, began: time.Now(), network: newNetwork()}
}

func (t *trial) now() time.Duration { return time.Since(t.began) }

func (t *trial) run(ctx context.Context, kinds []kind, faults int) error {
	defer t.close()
	if err := t.start(ctx); err != nil {
		return err
	}
	err := t.rounds(ctx, kinds, faults)
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	violation := &Violation{Seed: t.seed, Dir: t.dir, Err: errors.Join(err, t.writePage(err))}
	for _, fault := range t.recent {
		violation.Recent = append(violation.Recent, fault.Description)
	}
	return violation
}

func (t *trial) start(ctx context.Context) (err error) {
	config := devcluster.Config{
		Binary: t.config.Binary, Dir: t.dir, Args: snapshotOften(), Env: []string{envPlant + "=" + t.config.Plant},
	}
	if err := t.startProviders(&config); err != nil {
		return err
	}
	t.cluster, err = devcluster.New(config)
	if err != nil {
		return err
	}
	t.members.Store(new([]*member))
	for _, node := range t.cluster.Nodes {
		if _, err := t.enlist(node); err != nil {
			return err
		}
	}
	if err := t.cluster.Start(ctx); err != nil {
		return err
	}
	return t.providers.open(ctx)
}

// enlist gives a node its proxy, clock file and disk, and adds it to the trial's members.
func (t *trial) enlist(node *devcluster.Node) (*member, error) {
	m := &member{Node: node}
	proxy, err := t.network.attach(node.ID, node.Raft)
	if err != nil {
		return nil, err
	}
	node.Env = append(node.Env, envDialVia+"="+proxy, envClockFile+"="+m.clockFile(), envStallFile+"="+m.stallFile())
	m.reader, err = client.New([]string{node.URL}, t.cluster.Token)
	if err != nil {
		return nil, err
	}
	if t.config.Disks {
		m.disk, err = newDisk(node.Dir)
		if err != nil {
			return nil, err
		}
		node.Dir = filepath.Join(m.disk.mountPoint, "data")
	}
	t.members.Store(new(append(slices.Clone(t.all()), m)))
	return m, nil
}

func (t *trial) close() {
	if t.cluster != nil {
		for _, m := range t.all() {
			m.close()
		}
	}
	t.network.close()
	t.providers.close()
}

func (m *member) close() {
	m.Kill()
	m.reader.Close()
	if m.disk != nil {
		_ = m.disk.unmount() // The mount ends with the namespace in any case.
	}
}

func (t *trial) rounds(ctx context.Context, kinds []kind, faults int) error {
	defer t.listen(ctx)()
	deck := &deck{kinds: kinds, rng: rand.New(rand.NewPCG(t.seed, 0))}
	for done := 0; done < faults; {
		count := min(faultsPerRound, faults-done)
		if err := t.round(ctx, deck, count); err != nil {
			return err
		}
		done += count
		fmt.Fprintf(t.config.Progress, "%6v  seed %d: %d of %d faults, no violation\n",
			t.now().Round(time.Second), t.seed, done, faults)
	}
	return t.checkNothingForgotten(ctx)
}

// deck deals every kind once before any comes again.
type deck struct {
	kinds []kind
	rng   *rand.Rand
	order []int
}

func (d *deck) deal() (kind, *rand.Rand) {
	if len(d.order) == 0 {
		d.order = d.rng.Perm(len(d.kinds))
	}
	k := d.kinds[d.order[0]]
	d.order = d.order[1:]
	return k, rand.New(rand.NewPCG(d.rng.Uint64(), 0))
}

func (t *trial) round(ctx context.Context, deck *deck, faults int) error {
	t.recent, t.roundSkew = nil, 0
	if err := t.openVenues(ctx); err != nil {
		return fmt.Errorf("creating venues: %w", err)
	}
	stopClients, stopTokens, stopPayers := t.startClients(ctx), t.watchTokens(ctx), t.providers.startPayers(ctx)
	err := errors.Join(t.injectAll(ctx, deck, faults), stopTokens())
	stopClients()
	stopPayers()
	if err != nil {
		return err
	}
	if err := t.judge(ctx); err != nil {
		return err // The other checks could wait long for replicas that will never agree.
	}
	return errors.Join(t.providers.judge(ctx), t.judgeFeed(ctx))
}

func (t *trial) injectAll(ctx context.Context, deck *deck, faults int) error {
	for missed := 0; faults > 0; {
		var k kind
		k, t.rng = deck.deal()
		t.wait(ctx, 100, 400) // Let the clients make writes that the fault could lose.
		began := t.now()
		err := k.inject(t, ctx)
		t.recent = append(t.recent, porcupine.Annotation{
			Tag: "faults", Start: int64(began), End: int64(t.now()), Description: k.name,
		})
		switch {
		case err == nil:
			t.report.count(t.report.Faults, k.name)
			faults--
		case errors.Is(err, errMissed) && missed < faultsPerRound:
			t.report.saw(k.name + " did not happen, and was not counted")
			missed++
		default:
			return fmt.Errorf("during %s: %w", k.name, err)
		}
		if err := t.awaitHealth(ctx); err != nil {
			return fmt.Errorf("the cluster did not recover from %s: %w", k.name, err)
		}
	}
	return nil
}

// awaitHealth also fails for a node that has exited of its own accord.
func (t *trial) awaitHealth(ctx context.Context) error {
	for _, m := range t.all() {
		if err := m.WaitReady(ctx); err != nil {
			return err
		}
	}
	return nil
}

// wait lets between least and most milliseconds pass.
func (t *trial) wait(ctx context.Context, least, most int) {
	sleep.For(ctx, time.Duration(least+t.rng.IntN(most-least+1))*time.Millisecond)
}

func (t *trial) all() []*member { return *t.members.Load() }

func (t *trial) others(than *member) []*member {
	return slices.DeleteFunc(slices.Clone(t.all()), func(m *member) bool { return m == than })
}

// roles returns the leader, and the followers in a random order.
func (t *trial) roles(ctx context.Context) (leader *member, followers []*member, err error) {
	node, err := t.cluster.Leader(ctx)
	if err != nil {
		return nil, nil, err
	}
	leader = t.all()[slices.IndexFunc(t.all(), func(m *member) bool { return m.Node == node })]
	followers = t.others(leader)
	t.rng.Shuffle(len(followers), func(i, j int) { followers[i], followers[j] = followers[j], followers[i] })
	return leader, followers, nil
}

// victim is the leader half of the time.
func (t *trial) victim(ctx context.Context) (*member, error) {
	leader, followers, err := t.roles(ctx)
	if err != nil || t.rng.IntN(2) == 0 {
		return leader, err
	}
	return followers[0], nil
}

// clientOf returns a client that fails over between members. The caller closes it.
func (t *trial) clientOf(members []*member) *client.Client {
	var urls []string
	for _, m := range members {
		urls = append(urls, m.URL)
	}
	c, _ := client.New(urls, t.cluster.Token) // It cannot fail: enlist has used each address.
	return c
}
