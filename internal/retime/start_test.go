package retime_test

import (
	"errors"
	"log/slog"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/maitred/maitred/internal/retime"
	"github.com/maitred/maitred/internal/zoneinfo"
)

// host is a town's node, with its Mover running on a simulated clock.
type host struct {
	*town
	// The test holds mu except while it lets time pass, and the Mover takes it to ask about the node.
	mu         sync.Mutex
	leads      bool
	folder     string
	unreadable bool
}

func (h *host) IsLeader() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.leads
}

func (h *host) Serving() error             { return nil }
func (h *host) ZoneRulesAgree(string) bool { return false }

func (h *host) readRules() (*zoneinfo.Database, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.unreadable {
		return nil, errors.New("the files are gone")
	}
	return zoneinfo.Open("", h.folder)
}

func (h *host) pass(d time.Duration) {
	h.mu.Unlock()
	time.Sleep(d)
	synctest.Wait()
	h.mu.Lock()
}

// onHost runs a test with a diner that has one table booked, by the rules of 2099a.
func onHost(t *testing.T, leads bool, test func(h *host, table uint64)) {
	synctest.Test(t, func(t *testing.T) {
		h := &host{town: newTown(t, losAngeles), leads: leads}
		h.folder = h.files("2099a", losAngeles)
		h.open("", h.folder)
		h.openDiner(1)
		table := h.table("2027-02-10T19:00")
		mover := retime.Mover{Log: h.town, Cache: h.cache, ReplanWaits: h.replanWaits}
		stop := mover.Start(h, h.readRules, slog.New(slog.DiscardHandler), prometheus.NewRegistry())
		defer stop()
		h.mu.Lock()
		defer h.mu.Unlock()
		h.pass(time.Second)
		test(h, table)
	})
}

func TestAnUpdateOfTheHostsRulesMovesBookingsWithinAMinute(t *testing.T) {
	onHost(t, true, func(h *host, table uint64) {
		before := h.cache.Zones.Database()
		h.pass(time.Minute)
		if h.cache.Zones.Database() != before {
			h.t.Error("rules that are the same were loaded again")
		}
		h.folder, h.unreadable = h.files("2099b", phoenix), true
		h.pass(time.Minute)
		h.starts(table, "02-10T19:00-08")
		h.unreadable = false
		h.pass(time.Minute)
		h.starts(table, "02-10T19:00-07")
	})
}

func TestAFollowerReadsNewRulesAndMovesBookingsOnceItLeads(t *testing.T) {
	onHost(t, false, func(h *host, table uint64) {
		h.folder = h.files("2099b", phoenix)
		h.pass(time.Minute)
		if version := h.cache.Zones.Database().Version; version != "2099b" {
			h.t.Errorf("the follower has %s", version)
		}
		h.starts(table, "02-10T19:00-08")
		h.leads, h.proposals = true, 1 // The first round fails half way.
		h.pass(time.Second)
		h.proposals = -1
		h.pass(2 * time.Second)
		h.starts(table, "02-10T19:00-07")
	})
}

func TestAVenueThatWasCreatedByTheFormerRulesIsMovedToo(t *testing.T) {
	onHost(t, true, func(h *host, _ uint64) {
		late := *h.cache.Place(diner).Venue
		h.folder = h.files("2099b", phoenix)
		h.pass(time.Minute)
		h.put("late", late)
		h.shows("late", "01-04T04:00-08", h.Clock.Unix())
		h.pass(time.Minute)
		h.shows("late", "01-04T05:00-07", h.Clock.Unix())
	})
}
