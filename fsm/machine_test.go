package fsm_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/fsmtest"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
)

const luigis = "luigis"

func openLuigis(t fsmtest.T) *fsmtest.Replica {
	r := fsmtest.Open(t, nil)
	r.Put(luigis, &venue.Venue{Name: "Luigi's"})
	return r
}

func termsAt(start int64, claims ...inventory.Claim) booking.Terms {
	return booking.Terms{
		Day: venue.Day(start / (24 * 3600)), Start: start, End: start + 3600, Party: 2,
		Claims: claims, FreeCancelUntil: start, CloseAt: start + 2*3600,
	}
}

func keyed(key string) booking.Request {
	return booking.Request{Principal: "ana", Key: booking.NewKey(key), Digest: 1}
}

// bookOne takes one of some tables in unit 0, an hour from now.
func bookOne(r *fsmtest.Replica, key string, tables int32) *fsm.Command {
	terms := termsAt(r.Clock.Unix()+3600, inventory.Claim{To: 1, Quantity: 1, Limit: tables})
	return &fsm.Command{Request: keyed(key), Basis: r.Basis(luigis), Book: &fsm.Book{
		Nonce: 7, Status: booking.Booked, Contact: booking.Contact{Name: "Ana"}, Options: []booking.Terms{terms},
	}}
}

func holdOne(r *fsmtest.Replica, key string, seconds int64) *fsm.Command {
	command := bookOne(r, key, inventory.NoLimit)
	command.Book.Status, command.Book.HoldSeconds = booking.Reserved, seconds
	return command
}

func amendOf(r *fsmtest.Replica, reservation *booking.Reservation, action booking.Action) *fsm.Command {
	basis := r.Basis(luigis)
	basis.Reservation, basis.ReservationVersion = reservation.Number, reservation.Version
	return &fsm.Command{Basis: basis, Amend: &fsm.Amend{Action: action}}
}

func taken(s *fsm.State, venueID string, class inventory.Class, units int) []int32 {
	counts := make([]int32, units)
	s.Ledger(venueID).Counters.Read(class, 0, counts)
	return counts
}

func statuses(r *fsmtest.Replica) map[booking.Status]int {
	counts := map[booking.Status]int{}
	r.Read(func(s *fsm.State) {
		for number := range s.LastReservation() {
			counts[s.Reservation(number+1).Status]++
		}
	})
	return counts
}

func expect(t *testing.T, result fsm.Result, prefix string) *booking.Reservation {
	t.Helper()
	if got := tell(result); !strings.HasPrefix(got, prefix) {
		t.Fatalf("got %q, want %q", got, prefix)
	}
	return result.Reservation
}

func TestAKeyBooksOnceAndAnswersWithTheReservationAsItStands(t *testing.T) {
	r := openLuigis(t)
	command := bookOne(r, "k", 5)
	results := r.Batch(command, command)
	first := expect(t, results[0], "#1 version 1 booked")
	expect(t, results[1], "#1 version 1 booked")

	r.Do(amendOf(r, first, booking.CancelByGuest))
	r.Put(luigis, &venue.Venue{Name: "Luigi's, changed"})
	r.Advance(r.Clock.AddDate(0, 0, 3))
	r.Restart()
	expect(t, r.Do(command), "#1 version 2 cancelled")
	expect(t, r.Do(&fsm.Command{Request: command.Request, Refusal: &refusal.Refusal{Code: refusal.Past, Detail: "past"}}), "#1 version 2 cancelled")
	command.Request.Digest++
	expect(t, r.Do(command), "idempotency_key_reused")
}

func TestARefusalIsFinalForItsKeyFor24Hours(t *testing.T) {
	r := openLuigis(t)
	r.Clock = r.Clock.Add(999 * time.Millisecond)
	refusedAt := r.Clock
	first := r.Do(bookOne(r, "first", 1)).Reservation
	expect(t, r.Do(bookOne(r, "k", 1)), "sold_out")
	r.Do(amendOf(r, first, booking.CancelByGuest))

	r.Restart()
	r.Advance(refusedAt.Add(24 * time.Hour))
	expect(t, r.Do(bookOne(r, "k", 1)), "sold_out")
	r.Advance(r.Clock.Add(time.Second))
	expect(t, r.Do(bookOne(r, "k", 1)), "#2 version 1 booked")
}

func TestAStaleCommandDoesNothingAndLeavesItsKeyFree(t *testing.T) {
	r := openLuigis(t)
	planned := bookOne(r, "k", 5)
	r.Put(luigis, &venue.Venue{Name: "Luigi's, changed"})
	expect(t, r.Do(planned), "stale")
	booked := expect(t, r.Do(bookOne(r, "k", 5)), "#1 version 1 booked")

	results := r.Batch(amendOf(r, booked, booking.MarkNoShow), amendOf(r, booked, booking.CancelByGuest))
	noShow := expect(t, results[0], "#1 version 2 no_show")
	expect(t, results[1], "stale")
	expect(t, r.Do(amendOf(r, &booking.Reservation{Number: 2, Version: 1}, booking.Arrive)), "stale")

	r.Put("other", &venue.Venue{})
	elsewhere := amendOf(r, noShow, booking.UndoNoShow)
	elsewhere.Basis.VenueID, elsewhere.Basis.VenueVersion = "other", 1
	expect(t, r.Do(elsewhere), "stale")
}

func TestANoShowComesBackOnlyThroughTheLimits(t *testing.T) {
	r := openLuigis(t)
	noShow := r.Do(amendOf(r, r.Do(bookOne(r, "first", 1)).Reservation, booking.MarkNoShow)).Reservation
	expect(t, r.Do(bookOne(r, "second", 1)), "#2 version 1 booked")
	undo := amendOf(r, noShow, booking.UndoNoShow)
	expect(t, r.Do(undo), "invalid")
	undo.Amend.Options = []booking.Terms{noShow.Terms}
	expect(t, r.Do(undo), "sold_out")
}

func TestAHoldLastsAsLongAsPromisedAndLessThanASecondMore(t *testing.T) {
	r := openLuigis(t)
	began := r.Clock.Add(400 * time.Millisecond)
	r.Clock = began
	r.Do(holdOne(r, "k", 300))
	r.Advance(began.Add(300*time.Second - time.Millisecond))
	if statuses(r)[booking.Reserved] != 1 {
		t.Fatal("the hold lapsed early")
	}
	r.Restart()
	r.Advance(began.Add(301*time.Second - time.Millisecond))
	expect(t, r.Do(holdOne(r, "k", 300)), "#1 version 2 cancelled expired")
}

func TestAnEntryDoesBoundedUpkeepAndARestartKeepsItsOrder(t *testing.T) {
	const crowd, timersPerEntry = 300, 128
	steady, restarted := openLuigis(t), openLuigis(t)
	for _, r := range []*fsmtest.Replica{steady, restarted} {
		for i := range crowd {
			r.Batch(bookOne(r, fmt.Sprint("table", i), crowd*2), holdOne(r, fmt.Sprint("hold", i), int64(7200-i%3)), bookOne(r, fmt.Sprint("refused", i), 0))
		}
		r.Clock = r.Clock.Add(25 * time.Hour)
		r.Batch()
		// The holds are due last, and do not wait behind the rest.
		if got := statuses(r); got[booking.Cancelled] < timersPerEntry || got[booking.Cancelled] >= crowd/2 ||
			got[booking.Confirmed] != timersPerEntry || !r.TimersDue() {
			t.Fatalf("one tick left %v, and timers due: %t", got, r.TimersDue())
		}
	}
	restarted.Restart()
	if steady.Audit() != restarted.Audit() {
		t.Fatal("the replicas differ half way through their timers")
	}
	steady.Advance(steady.Clock)
	if got := statuses(steady); got[booking.Cancelled] != crowd || got[booking.Completed] != crowd {
		t.Fatalf("the timers left %v", got)
	}
}

func TestTheClockNeverGoesBack(t *testing.T) {
	r := openLuigis(t)
	latest := r.Clock
	r.Advance(latest.Add(-time.Hour))
	if !r.Now().Equal(latest) {
		t.Fatalf("the time is %v, want %v", r.Now(), latest)
	}
}

func TestAnIDFindsAReservationOnlyWithItsNonce(t *testing.T) {
	r := openLuigis(t)
	id := r.Do(bookOne(r, "k", 5)).Reservation.ID()
	r.Read(func(s *fsm.State) {
		for _, guess := range []string{id, "r1", "r1-", "r1-8", "r01-7", "r0-7", "r2-7", ""} {
			if found := s.Find(guess) != nil; found != (guess == id) {
				t.Errorf("%q finds a reservation: %t", guess, found)
			}
		}
	})
	squatter := bookOne(r, "other", 5)
	squatter.Book.OwnID = id
	expect(t, r.Do(squatter), "exists")
}

func TestTheAuditFindsACounterThatIsWrong(t *testing.T) {
	r := openLuigis(t)
	held := r.Do(bookOne(r, "k", 5)).Reservation.Claims
	r.Read(func(s *fsm.State) { s.Ledger(luigis).Counters.Swap(held, nil) })
	r.Do(&fsm.Command{Audit: 9})
	if report, err := r.AuditResult(context.Background(), 9); err != nil || len(report.Faults) != 1 || report.Reservations != 1 {
		t.Fatalf("the audit gave %+v, %v", report, err)
	}
}

// Reading a venue's reservations again would hold up apply for as long as its book is.
func TestAnAuditJudgesAVenueThatChangesWithoutReadingItAgain(t *testing.T) {
	for wantFaults := range 2 {
		r := openLuigis(t)
		held := r.Do(bookOne(r, "first", 5)).Reservation.Claims
		if wantFaults > 0 {
			r.Read(func(s *fsm.State) { s.Ledger(luigis).Counters.Swap(nil, held) })
		}
		r.Do(&fsm.Command{Audit: 9})
		expect(t, r.Do(bookOne(r, "second", 5)), "#2 version 1 booked")
		r.Read(func(s *fsm.State) { s.LoseReservation(2) }) // Reading it would now fail.
		report, err := r.AuditResult(t.Context(), 9)
		if err != nil || len(report.Faults) != wantFaults || report.Reservations != 1 {
			t.Fatalf("the audit gave %+v, %v; want %d faults", report, err, wantFaults)
		}
	}
}

func TestAnAuditCountsAReservationThatRetiresMeanwhile(t *testing.T) {
	r := openLuigis(t)
	r.Do(bookOne(r, "k", 5))
	for range 2 { // It is completed, and then its events leave the feed.
		r.Advance(r.Clock.AddDate(0, 0, 10))
	}
	r.Do(&fsm.Command{Audit: 9})
	retire := &fsm.Retire{Numbers: []int64{1}, Versions: []int64{int64(r.Reservation(1).Version)}}
	expect(t, r.Do(&fsm.Command{Upkeep: &fsm.Upkeep{Retire: retire}}), "done")
	if report, err := r.AuditResult(t.Context(), 9); err != nil || report.Faults != nil || report.Reservations != 1 {
		t.Fatalf("the audit gave %+v, %v", report, err)
	}
}

func TestAnAuditHashesTheStateAsOfItsEntry(t *testing.T) {
	idle, busy := openLuigis(t), openLuigis(t)
	want := idle.Audit()
	busy.Do(&fsm.Command{Audit: 9})
	busy.Do(bookOne(busy, "k", 5))
	busy.Must(busy.Flush())
	if report, err := busy.AuditResult(context.Background(), 9); err != nil || report.Hash != want || report.Faults != nil {
		t.Fatalf("the audit gave %+v, %v; want the hash %s", report, err, want)
	}
	idle.Batch()
	if idle.Audit() == busy.Audit() {
		t.Fatal("states that differ by a booking hash alike")
	}
}

func TestReadersSeeWholeEntriesThroughFlushesAndInstalls(t *testing.T) {
	r := openLuigis(t)
	early := snapshotOf(r)
	ctx, stop := context.WithCancel(t.Context())
	var others sync.WaitGroup
	defer others.Wait()
	defer stop()
	for _, work := range []func() error{r.Flush, func() error {
		r.Stats()
		return r.View(func(s *fsm.State) {
			last := s.LastReservation()
			if got := taken(s, luigis, 0, 1); last%2 != 0 || !slices.Equal(got, []int32{int32(last)}) ||
				last > 0 && s.Describe(s.Reservation(last)).Contact.Name != "Ana" {
				t.Errorf("a reader saw %v taken by %d reservations", got, last)
			}
		})
	}, func() error {
		snapshot, err := r.Snapshot()
		if err != nil {
			return err
		}
		return snapshot.Close()
	}} {
		others.Go(func() {
			for ctx.Err() == nil {
				if err := work(); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	for i := range 400 {
		r.Batch(bookOne(r, fmt.Sprint("a", i), 1000), bookOne(r, fmt.Sprint("b", i), 1000))
		if i%150 == 149 {
			install(r, early)
		}
	}
	r.Audit()
}

func TestAwaitReturnsWhenTheIndexArrives(t *testing.T) {
	r := openLuigis(t)
	index := r.Applied() + 2
	if r.Await(index, time.Now()) {
		t.Fatal("Await reported an index that had not come")
	}
	reached := make(chan bool)
	go func() { reached <- r.Await(index, time.Now().Add(time.Minute)) }()
	r.Batch()
	r.Batch()
	if !<-reached {
		t.Fatal("Await missed its index")
	}
}

// BenchmarkApply books in entries of 64, over 1,000 venues and 30 evenings, with the flusher running.
func BenchmarkApply(b *testing.B) {
	const venues, batch = 1000, 64
	r := fsmtest.Open(b, nil)
	for i := range venues {
		r.Put(fmt.Sprint(i), &venue.Venue{})
	}
	var entries [][]byte
	for n := 0; n < b.N; {
		var commands []*fsm.Command
		for ; n < b.N && len(commands) < batch; n++ {
			slot := inventory.Unit(r.Clock.Unix()/900) + inventory.Unit(96*(1+n/venues%30)+n%17)
			commands = append(commands, &fsm.Command{
				Request: keyed(fmt.Sprint(n)), Basis: fsm.Basis{VenueID: fmt.Sprint(n * 7919 % venues), VenueVersion: 1},
				Book: &fsm.Book{Status: booking.Booked, Contact: booking.Contact{Name: "Ana Muñoz", Phone: "+12025550143"}, Options: []booking.Terms{
					termsAt(int64(slot)*900, inventory.Claim{Class: 2, From: slot, To: slot + 6, Quantity: 1, Limit: inventory.NoLimit}),
				}},
			})
		}
		entries = append(entries, fsmtest.Entry(r.Clock, commands...))
	}
	b.ReportAllocs()
	b.ResetTimer()
	for _, entry := range entries {
		_, err := r.Apply(r.Applied()+1, entry)
		r.Must(err)
	}
	r.Must(r.Flush())
	if r.Stats().Reservations != uint64(b.N) {
		b.Fatalf("%d of %d booked", r.Stats().Reservations, b.N)
	}
}
