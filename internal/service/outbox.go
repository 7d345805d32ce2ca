package service

import (
	"log/slog"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/outbound"
	"github.com/maitred/maitred/internal/refusal"
)

// StartOutbox runs this node's workers. Stop them before the node drains.
func (s *Service) StartOutbox(log *slog.Logger, metrics prometheus.Registerer) (stop func()) {
	return outbound.Start(outbound.Config{
		Providers: s.providers, Node: s.node, Feed: s.feed, Signer: s.signer, Zones: &s.cache.Zones, Report: s.reportStripePayment, Logger: log, Metrics: metrics,
	})
}

// Outbox counts what waits on each channel.
func (s *Service) Outbox() (doc wire.Outbox, err error) {
	doc.Paused = s.node.State().OutboxPaused()
	err = s.node.State().View(func(state *fsm.State) {
		for channel := outbox.Text; channel < outbox.EndOfChannels; channel++ {
			doc.Channels = append(doc.Channels, wire.OutboxChannel{
				Name: channel.String(), On: state.Channels().Has(channel), SetUp: s.providers.Channels().Has(channel),
				Waiting: state.OutboxCount(channel, outbox.Waiting),
				Sending: state.OutboxCount(channel, outbox.Sending),
				Failed:  state.OutboxCount(channel, outbox.Failed),
			})
		}
	})
	return doc, err
}

// OutboxEntries lists the entries of a status, oldest first.
func (s *Service) OutboxEntries(status outbox.Status, paging Paging) (page wire.Page[wire.OutboxEntry], err error) {
	err = s.node.State().View(func(state *fsm.State) {
		for e := range state.OutboxEntries(status, paging.After) {
			if endsBefore(&page, paging, e.Number) {
				return
			}
			page.Items = append(page.Items, entryDocument(state, e))
		}
	})
	return page, err
}

func entryDocument(state *fsm.State, e *outbox.Entry) wire.OutboxEntry {
	utc := func(instant int64) string { return time.Unix(instant, 0).UTC().Format("2006-01-02T15:04:05-07:00") }
	doc := wire.OutboxEntry{
		ID: cursor(e.Number), Channel: e.Channel.String(), Kind: e.Kind.String(), Status: e.Status.String(),
		CreatedAt: utc(e.CreatedAt), Attempts: e.Claims, Cause: e.Cause,
	}
	if e.Status == outbox.Waiting {
		doc.DueAt = utc(e.DueAt)
	}
	if e.Reservation != 0 {
		doc.ReservationID = state.Reservation(e.Reservation).ID()
	}
	return doc
}

// RetryEntry makes an entry due now, even one that has failed.
func (s *Service) RetryEntry(call *Call, id string) error {
	return s.orderEntry(call, "retry entry", id, func(number uint64) fsm.OutboxCommand { return fsm.OutboxCommand{Wake: number} })
}

// DiscardEntry forgets an entry that has failed.
func (s *Service) DiscardEntry(call *Call, id string) error {
	return s.orderEntry(call, "discard entry", id, func(number uint64) fsm.OutboxCommand { return fsm.OutboxCommand{Discard: number} })
}

func (s *Service) orderEntry(call *Call, operation, id string, order func(uint64) fsm.OutboxCommand) error {
	number, err := strconv.ParseUint(id, 10, 64)
	if err != nil || number == 0 {
		return refusal.New(refusal.NotFound, "the outbox has no such entry")
	}
	return s.orderOutbox(call, call.request(operation, id, nil), order(number))
}

// PauseOutbox stops or resumes every delivery. Entries are written either way.
func (s *Service) PauseOutbox(call *Call, pause bool) error {
	return s.orderOutbox(call, call.request("pause outbox", "", pause), fsm.OutboxCommand{Pause: pause, Resume: !pause})
}

// SwitchOffChannel stops the cluster from queueing for a provider that it no longer has.
func (s *Service) SwitchOffChannel(call *Call, name string) error {
	for channel := outbox.Text; channel < outbox.EndOfChannels; channel++ {
		switch {
		case channel.String() != name:
		case s.providers.Channels().Has(channel):
			return refusal.New(refusal.WrongStatus, "the leader is set up for %s, and would switch it on again; restart every node without its settings first", name)
		default:
			return s.orderOutbox(call, call.request("switch off", name, nil), fsm.OutboxCommand{Disable: channel.Set()})
		}
	}
	return refusal.New(refusal.NotFound, "the channels are text, mail and stripe")
}

func (s *Service) orderOutbox(call *Call, request booking.Request, order fsm.OutboxCommand) error {
	_, err := s.send(call, request, fsm.Command{Outbox: &order})
	return err
}
