package fsm_test

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/fsmtest"
)

const codePause = 10 * time.Minute

// codeDesk asks for codes as the service does.
type codeDesk struct {
	*fsmtest.Replica
	perDay int
	asked  uint64
}

func (d *codeDesk) ask(client string, phone int) fsm.Result {
	d.asked++
	command := codeTo(fmt.Sprintf("+1202%07d", phone), d.asked, d.perDay)
	command.SendCode.SignIn.Client, command.SendCode.PauseSeconds = booking.NewKey(client), int64(codePause.Seconds())
	return d.Do(command)
}

// askUntilRefused returns how many codes were sent, and the wait that the refusal gives.
func (d *codeDesk) askUntilRefused(request func(i int) (client string, phone int)) (sent int, wait time.Duration) {
	for ; ; sent++ {
		if refused := d.ask(request(sent)).Refusal; refused != nil {
			return sent, time.Duration(refused.RetrySeconds) * time.Second
		}
	}
}

func TestAStrangerCannotUseUpAGuestsCodes(t *testing.T) {
	d := &codeDesk{Replica: openWithTexts(t), perDay: 2000}
	const ana = 1
	stranger := func(int) (string, int) { return "stranger", ana }
	if sent, wait := d.askUntilRefused(stranger); sent != 5 || wait != codePause {
		t.Fatalf("the stranger had %d codes sent, and must wait %v", sent, wait)
	}
	d.Restart()
	d.Advance(d.Clock.Add(codePause))
	if sent, _ := d.askUntilRefused(stranger); sent != 1 {
		t.Fatalf("after the pause the stranger had %d codes sent", sent)
	}
	if sent, wait := d.askUntilRefused(func(int) (string, int) { return "ana", ana }); sent != 2 || wait != codePause {
		t.Fatalf("right after the stranger, the guest got %d codes, and must wait %v for more", sent, wait)
	}
}

func TestOnlyAnAddressesFirstFiveCodesInADayAreShort(t *testing.T) {
	d := &codeDesk{Replica: openWithTexts(t), perDay: 2000}
	for i, want := range []int{8, 8, 8, 8, 8, 12, 12, 8} {
		if i == 7 {
			d.Advance(d.Clock.Add(24 * time.Hour))
		}
		if code := access.NewSigner("key").Code(d.ask(fmt.Sprint(i), 1).SignIn); len(code) != want {
			t.Errorf("code %d is %s, want %d digits", i+1, code, want)
		}
	}
}

// The figures are those of docs/security.md.
func TestStrangersCannotUseUpTheClustersCodes(t *testing.T) {
	d := &codeDesk{Replica: openWithTexts(t), perDay: 2000}
	if sent, wait := d.askUntilRefused(func(i int) (string, int) { return "busy", i }); sent != 30 || wait != codePause {
		t.Fatalf("one client had %d codes sent, and must wait %v", sent, wait)
	}
	sent, wait := d.askUntilRefused(func(i int) (string, int) { return fmt.Sprint("busy", i/30), 1000 + i })
	if sent != 375-30 || wait != 77*time.Second {
		t.Fatalf("busy clients had %d more codes sent, and must wait %v", sent, wait)
	}
	d.Restart()
	sent, wait = d.askUntilRefused(func(i int) (string, int) { return fmt.Sprint("new", i), 2000 + i })
	if sent != 125 || wait != 77*time.Second {
		t.Fatalf("the reserve gave new clients %d codes, and then they must wait %v", sent, wait)
	}
	d.Advance(d.Clock.Add(231 * time.Second))
	d.askUntilRefused(func(i int) (string, int) { return "busy11", 3000 + i })
	if refused := d.ask("ana", 9999).Refusal; refused != nil {
		t.Errorf("a busy client took what the reserve had for a guest: %v", refused)
	}
}

func TestCodesStayWithinTheDaysBudgetAndWaitsAreShortAndTrue(t *testing.T) {
	const perDay, longestWait = 16, 24 * time.Hour / 9 // The common budget is 3 at once and 9 more in a day.
	rapid.Check(t, func(t *rapid.T) {
		d := &codeDesk{Replica: openWithTexts(t), perDay: perDay}
		var sent []time.Time
		for range 60 {
			d.Clock = d.Clock.Add(rapid.SampledFrom([]time.Duration{0, 0, 0, time.Minute, time.Hour}).Draw(t, "pause"))
			client, phone := fmt.Sprint(rapid.IntRange(0, 40).Draw(t, "client")), rapid.IntRange(0, 2).Draw(t, "phone")
			if refused := d.ask(client, phone).Refusal; refused != nil {
				wait := time.Duration(refused.RetrySeconds) * time.Second
				d.Clock = d.Clock.Add(wait)
				if again := d.ask(client, phone).Refusal; again != nil || wait > longestWait {
					t.Fatalf("after the wait of %v: %v", wait, again)
				}
			}
			sent = append(sent, d.Clock)
			if n := len(sent); n > perDay && d.Clock.Sub(sent[n-1-perDay]) < 24*time.Hour {
				t.Fatalf("more than %d codes in a day: %v", perDay, sent)
			}
		}
	})
}
