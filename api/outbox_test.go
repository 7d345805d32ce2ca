package api

import (
	"strings"
	"testing"

	"github.com/maitred/maitred/internal/devcluster/standin"
	"github.com/maitred/maitred/internal/outbound"
	"github.com/maitred/maitred/internal/prereq"
)

func TestADeadProviderHoldsUpNothingElse(t *testing.T) {
	prereq.FullRun(t)
	c := withProviders(t, 1)
	c.failing("text", standin.Hang)
	r := c.restaurant(fourTops(100))
	for range 70 {
		r.book(friday+"T19:00", 4, object{"guest": ana()}).is(201)
	}
	c.checkoutURL(c.hotel(1, object{"prepay": true}).stay("04-15", "04-18").is(201).path())
	c.await("/v1/outbox", object{"channels.1.waiting": 0, "channels.1.sending": 0})
	c.equal("mails", len(c.providers.Messages()), 70)
	c.providers.Misbehave(nil)
	c.until("the texts that hung are unknown", func() bool {
		return strings.Contains(c.get("/v1/outbox/entries").at("items.0.cause"), "unknown: no answer in time")
	})
}

func TestATextIsSentAgainOnlyIfItSurelyDidNotGo(t *testing.T) {
	c := withProviders(t, 1)
	c.failing("text", standin.Busy)
	path := c.restaurant().book(friday+"T19:00", 4, byPhone(anasPhone)).is(201).path()
	c.retry("waiting", "Twilio answered 429")
	c.heard(anasPhone, "is booked")

	c.failing("text", standin.LoseAnswer)
	c.patch(path, object{"party": 3}).is(200)
	failed := c.await("/v1/outbox/entries", object{"items.kind": "change", "items.attempts": 1, "items.reservation_id": c.get(path).id()})
	c.setClock("2027-01-05T12:00:00-05:00")
	c.heard(anasPhone, "is booked", "table for 3")
	entry := "/v1/outbox/entries/" + failed.at("items.0.id")
	c.delete(entry).is(204)
	c.post(entry+"/retry", nil).refused("not_found")

	c.failing("text", standin.Reject)
	c.delete(path).is(200)
	c.retry("failed", "rejected: Twilio answered 400, code 21211")
	c.heard(anasPhone, "is booked", "table for 3", "is cancelled")
}

func TestMailIsRetriedUnderOneIDAndItsFailuresNameNobody(t *testing.T) {
	c := withProviders(t, 1)
	c.failing("mail", standin.LoseAnswer)
	path := c.restaurant().book(friday+"T19:00", 4, byMail()).is(201).path()
	c.retry("waiting", "")
	mails := c.sent(anasMailbox)
	if len(mails) < 2 || mails[0].ID == "" || mails[0].ID != mails[1].ID {
		t.Errorf("got %+v", mails)
	}
	c.failing("mail", standin.Reject)
	c.delete(path).is(200)
	failed := c.await("/v1/outbox/entries", object{"items.kind": "cancellation"})
	if shown := string(failed.body) + c.cluster.log.String(); !strings.Contains(shown, "SMTP code 550") || strings.Contains(shown, anasMailbox) {
		t.Errorf("the operator sees %s", shown)
	}
	c.setClock("2027-01-11T12:30:00-05:00")
	c.get("/v1/outbox").has(object{"channels.failed": "0 0 0"})
}

func TestALeaderWithoutItsSettingsLosesNothing(t *testing.T) {
	c := withProviders(t, 1)
	r, providers := c.restaurant(), c.cluster.providers
	c.delete("/v1/outbox/channels/text").refused("wrong_status", "restart")
	c.cluster.providers = outbound.Providers{}
	c.restart(unchanged)
	r.book(friday+"T19:00", 4, object{"guest": ana()}).is(201)
	c.get("/v1/outbox").has(object{"channels.on": "true true true", "channels.set_up": "false false false", "channels.waiting": "1 1 0"})
	c.delete("/v1/outbox/channels/text").is(204)
	c.delete("/v1/outbox/channels/fax").refused("not_found")
	r.book(friday+"T20:00", 4, object{"guest": ana()}).is(201)
	c.get("/v1/outbox").has(object{"channels.waiting": "1 2 0"})
	page := c.get("/v1/outbox/entries?status=waiting&limit=2").has(object{"items.id": "1 2", "next": 2})
	c.get("/v1/outbox/entries?status=waiting&cursor=" + page.at("next")).has(object{"items.id": 3, "next": ""})
	c.delete("/v1/outbox/entries/1").refused("wrong_status")

	c.cluster.providers = providers
	c.restart(unchanged)
	c.heard(anasPhone, "at 19:00 is booked")
	c.heard(anasMailbox, "is booked", "is booked")
}
