package outbound

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/internal/feed"
	"github.com/maitred/maitred/internal/sleep"
	"github.com/maitred/maitred/raftnode"
)

const (
	// KafkaSink is the ID, and the kind, of the sink that the nodes' settings describe.
	KafkaSink   = "kafka"
	webhookKind = "webhook"

	// sinkStep spaces the commands of a sink that has caught up.
	sinkStep = 100 * time.Millisecond
	// noteEvery bounds what a new leader sends again.
	noteEvery = time.Second

	firstSinkPause, longestSinkPause = 250 * time.Millisecond, time.Minute
	maxCauseBytes                    = 200
)

// SinkKind returns kafka or webhook.
func SinkKind(sink fsm.Sink) string {
	if sink.Webhook == nil {
		return KafkaSink
	}
	return webhookKind
}

// destination is the far end of a sink.
type destination interface {
	// send returns nil once the events are safely there. Its errors may be shown to operators.
	send(context.Context, []*feed.Item) error
	close()
}

// sinks keeps a courier running for each sink, while this node leads.
type sinks struct {
	*Config
	attempts *prometheus.CounterVec
	couriers map[string]*courier
}

func (s *sinks) run(ctx context.Context) {
	ticker := time.NewTicker(sinkStep)
	defer ticker.Stop()
	defer s.keep(nil)
	for ; ctx.Err() == nil; <-ticker.C {
		state := s.Node.State()
		if !mayDeliver(s.Node) {
			s.keep(nil)
			continue
		}
		// As with channels, a leader only ever adds this sink: one that lacks the settings must not lose its cursor.
		if s.kafka != nil && !slices.ContainsFunc(state.Sinks(), func(k fsm.Sink) bool { return k.ID == KafkaSink }) {
			_, _ = s.Node.Propose(&fsm.Command{Sink: &fsm.SinkCommand{ID: KafkaSink}}) // The next tick tries again.
		}
		s.keep(state.Sinks())
	}
}

func mayDeliver(node *raftnode.Node) bool {
	return node.IsLeader() && node.Serving() == nil && !node.State().OutboxPaused()
}

// keep ends a sink's courier before it starts another, so that only one sends at a time.
func (s *sinks) keep(wanted []fsm.Sink) {
	for id, c := range s.couriers {
		if !slices.ContainsFunc(wanted, c.serves) {
			c.stop()
			<-c.stopped
			delete(s.couriers, id)
		}
	}
	for _, sink := range wanted {
		if s.couriers[sink.ID] == nil {
			c := s.newCourier(sink)
			ctx, stop := context.WithCancel(context.Background())
			c.stop, s.couriers[sink.ID] = stop, c
			go c.run(ctx)
		}
	}
}

func (s *sinks) newCourier(sink fsm.Sink) *courier {
	c := &courier{
		id: sink.ID, revision: sink.Revision, node: s.Node, feed: s.Feed, log: s.Logger, stopped: make(chan struct{}),
		attempts: s.attempts.MustCurryWith(prometheus.Labels{"kind": SinkKind(sink)}),
	}
	if hook := sink.Webhook; hook != nil {
		c.to, c.batch, c.filter.Venues = newEndpoint(hook, s.webhookNetworks), hook.Batch, hook.Venues
	} else {
		c.to, c.batch = &producer{topic: s.kafka}, wire.MaxPageSize
	}
	return c
}

// courier carries the feed to one sink. It sends nothing until all before it has
// been taken, and moves the replicated cursor only afterwards.
type courier struct {
	id       string
	revision uint64
	to       destination
	filter   feed.Filter
	batch    int

	node     *raftnode.Node
	feed     *feed.Feed
	log      *slog.Logger
	attempts *prometheus.CounterVec
	stop     context.CancelFunc
	stopped  chan struct{}

	// after is ahead of the replicated cursor until that is noted.
	after uint64
	// unsent is a batch that failed. It goes again as it was, and so under the same ID.
	unsent feed.Page
}

func (c *courier) serves(sink fsm.Sink) bool { return sink.ID == c.id && sink.Revision == c.revision }

func (c *courier) run(ctx context.Context) {
	defer close(c.stopped)
	defer c.to.close()
	for backOff := firstSinkPause; ctx.Err() == nil; {
		more, err := c.round(ctx)
		pause := sinkStep
		if err != nil {
			pause, backOff = backOff, min(2*backOff, longestSinkPause)
		} else if backOff = firstSinkPause; more {
			continue
		}
		sleep.For(ctx, pause)
	}
}

// round sends for a while, and then notes how far it got.
func (c *courier) round(ctx context.Context) (more bool, err error) {
	all := c.node.State().Sinks()
	i := slices.IndexFunc(all, c.serves)
	if i < 0 {
		return false, nil
	}
	sink, cause := all[i], all[i].Cause
	if sink.After > c.after { // At the start, or if the feed has dropped what was due.
		c.after, c.unsent = sink.After, feed.Page{}
	}
	more = true
	for began := time.Now(); more && err == nil && time.Since(began) < noteEvery; {
		if more = ctx.Err() == nil && mayDeliver(c.node); more {
			more, err = c.sendNext(ctx)
			cause = ""
		}
	}
	if err != nil && ctx.Err() == nil {
		cause = strings.ToValidUTF8(err.Error()[:min(len(err.Error()), maxCauseBytes)], "")
	}
	if cause != "" && sink.Cause == "" {
		c.log.Warn("a sink is failing; see GET /v1/sinks", "sink", c.id, "cause", cause)
	}
	if c.after > sink.After || cause != sink.Cause {
		// If this is lost, the next round says it again.
		_, _ = c.node.Propose(&fsm.Command{Sink: &fsm.SinkCommand{ID: c.id, Progress: c.revision, After: c.after, Cause: cause}})
	}
	return more, err
}

func (c *courier) sendNext(ctx context.Context) (more bool, err error) {
	if len(c.unsent.Items) == 0 {
		if c.unsent, err = c.feed.Read(c.filter, c.after, c.batch); err != nil {
			return false, err
		}
		c.unsent.Items = slices.DeleteFunc(c.unsent.Items, func(item *feed.Item) bool { return item.Test })
	}
	if len(c.unsent.Items) > 0 {
		ctx, cancel := context.WithTimeout(ctx, attemptLimit)
		defer cancel()
		if err := c.to.send(ctx, c.unsent.Items); err != nil {
			if !errors.Is(ctx.Err(), context.Canceled) {
				c.attempts.WithLabelValues("failed").Inc()
			}
			return false, err
		}
		c.attempts.WithLabelValues("taken").Inc()
	}
	c.after, more, c.unsent = c.unsent.Through, c.unsent.More, feed.Page{}
	return more, nil
}

// measureSinks labels by kind, since IDs come from requests. GET /v1/sinks tells them apart.
func measureSinks(registry prometheus.Registerer, machine *fsm.Machine) (attempts *prometheus.CounterVec) {
	with := promauto.With(registry)
	attempts = with.NewCounterVec(prometheus.CounterOpts{
		Name: "maitred_sink_attempts_total", Help: "Batches of events that this node sent to sinks, by how they ended.",
	}, []string{"kind", "result"})
	for _, kind := range []string{KafkaSink, webhookKind} {
		worst := func(name, help string, of func(*fsm.State, fsm.Sink) float64) {
			with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: prometheus.Labels{"kind": kind}}, func() (most float64) {
				_ = machine.View(func(state *fsm.State) { // A failed state stops the node.
					for _, sink := range state.Sinks() {
						if SinkKind(sink) == kind {
							most = max(most, of(state, sink))
						}
					}
				})
				return most
			})
		}
		worst("maitred_sink_lag_seconds", "Age of the oldest event that a sink has yet to take.",
			func(state *fsm.State, sink fsm.Sink) float64 { return float64(state.SinkLag(sink)) })
		worst("maitred_sink_missed_events", "The most events that were dropped before one sink got to them.",
			func(_ *fsm.State, sink fsm.Sink) float64 { return float64(sink.Missed) })
	}
	return attempts
}
