package loadtest

import (
	"fmt"
	"testing"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/loadtest/demand"
)

func bookingUser() (*user, *restaurant) {
	at := &restaurant{id: "luigis", tables: []wire.TableSize{{Seats: 1, Count: 1}}}
	return &user{
		running: (&phase{metrics: registry{}}).add(Scenario{Name: "x", Executor: ConstantVUs{}}),
		task:    &tableTask{Site: &Site{}, choices: []choice{{at, []string{"2027-01-08T20:00:00Z"}}}},
		guests:  demand.New(), node: plainAddresses([]string{"http://127.0.0.1:1"}, "token")[0],
	}, at
}

func answerOf(status int, body string) []byte {
	return fmt.Appendf(nil, "HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s", status, len(body), body)
}

func TestAnswersAreCountedApart(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{201, `{"id":"a"}`, "1 0 0 true"},
		{409, `{"status":409,"code":"sold_out"}`, "0 1 0 true"},
		{422, `{"status":422,"code":"closed"}`, "0 1 0 true"},
		{422, `{"status":422,"code":"invalid"}`, "0 0 1 true"},
		{401, `{"status":401,"code":"unauthorized"}`, "0 0 1 true"},
		{500, `{"status":500,"code":"internal"}`, "0 0 1 true"},
		{503, `{"status":503,"code":"unavailable"}`, "0 0 0 false"},
		{404, `<html>`, "0 0 0 false"},
		{201, `{}`, "0 0 0 false"},
	} {
		u, at := bookingUser()
		u.Ask(nil, time.Now())
		ended, _ := u.Hear(answerOf(c.status, c.body))
		if got := fmt.Sprint(u.succeeded.Load(), u.refusals.Load(), u.errors.Load(), ended); got != c.want || len(at.fingerprints) != int(u.succeeded.Load()) {
			t.Errorf("%d %s: got %s and %d in the ledger, want %s", c.status, c.body, got, len(at.fingerprints), c.want)
		}
	}
}

func TestABookingOrARefusalAllocatesNothing(t *testing.T) {
	u, _ := bookingUser()
	var out []byte
	for _, answer := range [][]byte{answerOf(201, `{"id":"a"}`), answerOf(409, `{"code":"sold_out"}`)} {
		if allocations := testing.AllocsPerRun(1000, func() {
			out = u.Ask(out[:0], time.Now())
			u.Hear(answer)
		}); allocations > 0 {
			t.Errorf("%v allocations for %q", allocations, answer)
		}
	}
}
