package fsm_test

import (
	"testing"
	"time"

	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/fsm/venue"
)

func TestOneVenuesCheckoutsDoNotHoldUpAnothers(t *testing.T) {
	c := newCourier(t, outbox.Stripe)
	c.Put("quiet", &venue.Venue{})
	for range 50 {
		c.holdStay("v")
	}
	busy := c.claim(8)
	if len(busy) != 8 {
		t.Fatalf("a venue alone got %d of 8 slots", len(busy))
	}
	c.Advance(c.Clock.Add(time.Second))
	for range 10 {
		c.holdStay("quiet")
	}
	c.Restart()
	var turns string
	for _, job := range busy {
		c.settle(job, outbox.Done)
		turns += c.claim(1)[0].Venue.ID + " "
	}
	if want := "quiet quiet quiet quiet v v v v "; turns != want {
		t.Errorf("the slots went to %q, want %q", turns, want)
	}
}
