package fsm_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/fsmtest"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/fsm/venue"
)

// courier plays the leader's worker of one channel.
type courier struct {
	*fsmtest.Replica
	channel outbox.Channel
}

func newCourier(t *testing.T, channel outbox.Channel) courier {
	c := courier{fsmtest.Open(t, nil), channel}
	c.Put("v", &venue.Venue{})
	c.Do(&fsm.Command{Outbox: &fsm.OutboxCommand{Enable: channel.Set()}})
	return c
}

// bookTable books one for two days on, whose reminder is due in one.
func (c courier) bookTable() {
	now := c.Clock.Unix()
	terms := booking.Terms{Day: 2, RemindAt: now + 86_400, Start: now + 2*86_400, FreeCancelUntil: now + 2*86_400}
	contact := booking.Contact{Phone: "+12025550143", Email: "ana@example.com"}
	c.Do(&fsm.Command{Basis: c.Basis("v"), Book: &fsm.Book{Status: booking.Booked, Contact: contact, Options: []booking.Terms{terms}}})
}

func (c courier) claim(most int) []fsm.Job {
	return c.Do(&fsm.Command{Outbox: &fsm.OutboxCommand{Claim: c.channel, Most: most}}).Jobs
}

func (c courier) settle(job fsm.Job, verdict outbox.Verdict) {
	c.Do(&fsm.Command{Outbox: &fsm.OutboxCommand{Outcomes: []outbox.Outcome{{Number: job.Entry.Number, Claims: job.Entry.Claims, Verdict: verdict}}}})
}

func (c courier) status(number uint64) (status string) {
	c.Read(func(s *fsm.State) {
		status = "gone"
		if s.OutboxEntry(number) != nil {
			status = s.OutboxEntry(number).Status.String()
		}
	})
	return status
}

func TestADeadLeadersMailIsClaimedAgainAndItsTextIsNot(t *testing.T) {
	for channel, want := range map[outbox.Channel]string{outbox.Text: "0 1 failed", outbox.Mail: "0 1 sending"} {
		c := newCourier(t, channel)
		c.bookTable()
		first := c.claim(10)
		c.Restart()
		early := c.claim(10)
		c.Advance(c.Clock.Add(outbox.LeaseSeconds * time.Second))
		again := c.claim(10)
		c.settle(first[0], outbox.Retry) // Too late to count.
		if got := fmt.Sprint(len(early), len(first), " ", c.status(1)); got != want || (len(again) == 1) != (channel == outbox.Mail) {
			t.Errorf("%s: got %s and %d claims again, want %s", channel, got, len(again), want)
		}
	}
}

func TestAMessageBacksOffAndThenFails(t *testing.T) {
	c := newCourier(t, outbox.Mail)
	c.bookTable()
	var pauses []int64
	for c.settle(c.claim(1)[0], outbox.Retry); c.status(1) == "waiting"; c.settle(c.claim(1)[0], outbox.Retry) {
		var due int64
		c.Read(func(s *fsm.State) { due = s.OutboxEntry(1).DueAt })
		pauses = append(pauses, due-c.Clock.Unix())
		c.Advance(time.Unix(due, 0))
	}
	if got := fmt.Sprint(pauses, " ", c.status(1)); got != "[2 4 8 16 32 64 128 256 512 1024 2048 3600] failed" {
		t.Error(got)
	}
}

func TestAConfirmationOvertakesACrowdOfReminders(t *testing.T) {
	c := newCourier(t, outbox.Text)
	for range 200 {
		c.bookTable()
		c.settle(c.claim(1)[0], outbox.Done)
	}
	c.Advance(c.Clock.Add(24 * time.Hour))
	c.Advance(c.Clock.Add(time.Minute))
	c.bookTable()
	if jobs := c.claim(2); jobs[0].Entry.Kind != outbox.Confirmation || jobs[1].Entry.Kind != outbox.Reminder {
		t.Errorf("%+v, %+v", jobs[0].Entry, jobs[1].Entry)
	}
}

func TestAnOptOutIsOfThePhoneThatWasTexted(t *testing.T) {
	c := newCourier(t, outbox.Text)
	c.bookTable()
	e := c.claim(1)[0].Entry
	former := outbox.Outcome{Number: e.Number, Claims: e.Claims, Verdict: outbox.OptedOut, Phone: fsm.PhoneKey("+12025550199")}
	c.Do(&fsm.Command{Outbox: &fsm.OutboxCommand{Outcomes: []outbox.Outcome{former}}})
	c.bookTable()
	if len(c.claim(1)) != 1 {
		t.Error("the booking's present phone gets no more texts")
	}
}

func TestACheckoutThatNeverOpensIsClosed(t *testing.T) {
	c := newCourier(t, outbox.Stripe)
	terms := booking.Terms{Day: 2, Stay: &booking.Stay{Rates: []booking.Rate{{Price: 100, Quantity: 1}}}}
	c.Do(&fsm.Command{Basis: c.Basis("v"), Book: &fsm.Book{Status: booking.Reserved, HoldSeconds: 3 * 86_400, Options: []booking.Terms{terms}}})
	for c.status(1) == "waiting" {
		c.settle(c.claim(1)[0], outbox.Retry)
		c.Advance(c.Clock.Add(time.Hour))
	}
	c.Read(func(s *fsm.State) {
		if r := s.Reservation(1); r.Status != booking.Reserved || r.Checkout == nil || r.Done(booking.AskPayment) {
			t.Errorf("no other can be asked for: %s, %+v", r.Status, r.Checkout)
		}
	})
}
