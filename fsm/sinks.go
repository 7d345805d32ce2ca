package fsm

import (
	"slices"

	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// maxWebhooks keeps the head record small, since every flush writes it. Replay depends on this number.
const maxWebhooks = 16

// Sink is a webhook or a Kafka topic that is sent the feed, and how far it has got.
type Sink struct {
	ID string
	// Revision is the index of the entry that last set the sink up.
	Revision uint64
	// Webhook is nil for a sink that the nodes' own settings describe.
	Webhook *Webhook
	// After is its cursor: the last event that it has accepted.
	After uint64
	// Missed counts the events that were dropped before it got to them.
	Missed uint64
	// Cause is set while its attempts fail.
	Cause string
}

func (k *Sink) Fields(c *codec.Codec) {
	codec.String(c, 1, &k.ID)
	codec.Uint(c, 2, &k.Revision)
	codec.Optional(c, 3, &k.Webhook)
	codec.Uint(c, 4, &k.After)
	codec.Uint(c, 5, &k.Missed)
	codec.String(c, 6, &k.Cause)
}

// Webhook is an address that takes signed events.
type Webhook struct {
	URL, Secret string
	// Venues, if any, are the only ones whose events it takes.
	Venues []string
	// Batch is the most events in one request.
	Batch int
}

func (w *Webhook) Fields(c *codec.Codec) {
	codec.String(c, 1, &w.URL)
	codec.String(c, 2, &w.Secret)
	codec.Strings(c, 3, &w.Venues)
	codec.Int(c, 4, &w.Batch)
}

// SinkCommand does one of three things: it removes a sink, notes its progress, or sets it up.
type SinkCommand struct {
	ID     string
	Remove bool
	// Progress, if set, is the Revision of a sink that has accepted the events up to After, and
	// then failed if there is a Cause. It is ignored if the sink has been set up again since.
	Progress uint64
	Cause    string

	Webhook *Webhook
	// Seek moves the cursor to After. Without it, a new webhook starts with the
	// next event, and any other new sink with the oldest.
	Seek  bool
	After uint64
}

func (k *SinkCommand) Fields(c *codec.Codec) {
	codec.String(c, 1, &k.ID)
	codec.Bool(c, 2, &k.Remove)
	codec.Uint(c, 3, &k.Progress)
	codec.String(c, 4, &k.Cause)
	codec.Optional(c, 5, &k.Webhook)
	codec.Bool(c, 6, &k.Seek)
	codec.Uint(c, 7, &k.After)
}

func (s *State) runSink(cmd *SinkCommand) *refusal.Refusal {
	sinks := slices.Clone(s.head.Feed.Sinks)
	i := slices.IndexFunc(sinks, func(k Sink) bool { return k.ID == cmd.ID })
	if cmd.Seek || cmd.Progress != 0 && cmd.After > s.head.Feed.Dropped {
		if refused := s.FeedSpan().Refuses(cmd.After); refused != nil {
			return refused
		}
	}
	switch {
	case i < 0 && (cmd.Remove || cmd.Progress != 0):
		return reason.NoSuchSink()
	case cmd.Remove:
		sinks = slices.Delete(sinks, i, i+1)
	case cmd.Progress != 0:
		if k := &sinks[i]; k.Revision == cmd.Progress {
			k.After, k.Cause = max(k.After, cmd.After), cmd.Cause
		}
	case i < 0 && cmd.Webhook != nil && webhooks(sinks) >= maxWebhooks:
		return reason.TooManyWebhooks(maxWebhooks)
	default:
		if i < 0 {
			i, sinks = len(sinks), append(sinks, Sink{After: s.head.LastEvent})
			if cmd.Webhook == nil {
				sinks[i].After = s.head.Feed.Dropped
			}
		}
		if cmd.Seek {
			sinks[i].After = cmd.After
		}
		sinks[i] = Sink{ID: cmd.ID, Revision: s.head.Applied, Webhook: cmd.Webhook, After: sinks[i].After}
	}
	s.head.Feed.Sinks = sinks
	return nil
}

func webhooks(sinks []Sink) (count int) {
	for _, k := range sinks {
		if k.Webhook != nil {
			count++
		}
	}
	return count
}

func (s *State) awaitedBySink(seq uint64) bool {
	return slices.ContainsFunc(s.head.Feed.Sinks, func(k Sink) bool { return k.After < seq })
}

// overtakeSinks moves every cursor past an event that has been dropped.
func (s *State) overtakeSinks(seq uint64) {
	if !s.awaitedBySink(seq) {
		return
	}
	sinks := slices.Clone(s.head.Feed.Sinks)
	for i := range sinks {
		if k := &sinks[i]; k.After < seq {
			k.After = seq
			k.Missed++
		}
	}
	s.head.Feed.Sinks = sinks
}

// Sinks returns the sinks in order of creation. The caller must not change them.
func (s *State) Sinks() []Sink { return s.head.Feed.Sinks }

// Sinks is the state's Sinks, and takes no lock that Apply holds.
func (m *Machine) Sinks() []Sink { return m.position.Load().head.Feed.Sinks }

// SinkLag returns the age in seconds of the oldest event that a sink has yet to take, or zero.
func (s *State) SinkLag(sink Sink) int64 {
	for _, event := range s.EventsAfter(sink.After) {
		return s.now() - event.At
	}
	return 0
}
