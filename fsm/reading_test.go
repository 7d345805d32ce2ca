package fsm_test

import (
	"errors"
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/fsmtest"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/store"
)

func TestAReadersPanicFailsOnlyThatRead(t *testing.T) {
	r := openLuigis(t)
	for name, read := range map[string]func(*fsm.State){
		"a nil ledger":                 func(s *fsm.State) { s.Ledger("nobody").Lists(1) },
		"a reservation that never was": func(s *fsm.State) { s.Reservation(99) },
	} {
		err := r.View(read)
		if err == nil || errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "reading_test.go") {
			t.Errorf("%s gave %v, want a panic with its stack", name, err)
		}
	}
	expect(t, r.Do(bookOne(r, "k", 1)), "#1 version 1 booked")
	if len(r.Failed()) > 0 {
		t.Fatal(<-r.Failed())
	}
}

func TestARecordThatIsLostIsDamage(t *testing.T) {
	r := openLuigis(t)
	r.Do(bookOne(r, "k", 1))
	err := r.View(func(s *fsm.State) {
		s.LoseReservation(1)
		s.Reservation(1)
	})
	if !errors.Is(err, store.ErrDamaged) || len(r.Failed()) != 1 {
		t.Fatalf("got %v, and the machine went on", err)
	}
}

func TestAPanicInApplyStopsTheMachineWithItsStack(t *testing.T) {
	r := openLuigis(t)
	command := bookOne(r, "k", 1)
	r.Read(func(s *fsm.State) { s.Ledger(luigis).Venue = nil })
	_, err := r.Apply(r.Applied()+1, fsmtest.Entry(r.Clock, command))
	if err == nil || errors.Is(err, store.ErrDamaged) || len(r.Failed()) != 1 {
		t.Fatalf("got %v", err)
	}
	if failure := <-r.Failed(); !strings.Contains(failure.Error(), "fsm.(*State).apply") {
		t.Fatalf("the failure has no stack: %v", failure)
	}
}

func TestAWalkReadsEveryReservationInBoundedParts(t *testing.T) {
	r, first, last := openCrowded(t)
	most := fsm.PartWork + fsm.Work(r.Reservation(first))
	var read uint64
	var work int
	// It is called once each time that the lock is taken.
	numbers := func(s *fsm.State, after uint64) iter.Seq[uint64] {
		work = 0
		return fsm.OnDays(luigis, fsm.DaysFrom(0))(s, after)
	}
	r.Must(r.Walk(numbers, func(_ *fsm.State, reservation *booking.Reservation) bool {
		read, work = read+1, work+fsm.Work(reservation)
		return reservation.Number == read && work <= most
	}))
	if read != last {
		t.Fatalf("it stopped at %d of %d reservations, in a part that counted %d", read, last, work)
	}
}

func TestAnAddressWithManyReservationsIsWalkedInPartsThoughAllArePassedOver(t *testing.T) {
	const made, phone = 1000, "+12025550143"
	r := openLuigis(t)
	command := sale(r, luigis, termsAt(r.Clock.Unix()+3600), 0)
	command.Book.Contact.Phone = phone
	r.Batch(slices.Repeat([]*fsm.Command{command}, made)...)
	var parts, visited int
	numbers := func(s *fsm.State, after uint64) iter.Seq[uint64] {
		parts++
		return fsm.MaybeWith(phone)(s, after)
	}
	r.Must(r.WalkNumbers(numbers, func(*fsm.State, uint64) (work int, more bool) {
		visited++
		return 0, true
	}))
	if visited != made || parts < 4 {
		t.Fatalf("it visited %d of %d reservations in %d parts", visited, made, parts)
	}
}

func TestTheReservationsThatNeedStaffAreListedWithoutGoingThroughThemAll(t *testing.T) {
	r := openLuigis(t)
	const made = 500
	r.Batch(slices.Repeat([]*fsm.Command{sale(r, luigis, termsAt(r.Clock.Unix()+3600), 0)}, made)...)
	note := func(number uint64, status booking.PaymentStatus) {
		r.Amend(number, &fsm.Amend{Action: booking.NotePayment, Notice: &booking.Payment{Reference: "p", Status: status, Amount: 100}})
	}
	for number := uint64(made); number > 0; number-- {
		note(number, booking.Paid) // The bill has no use for it, so it is due back.
	}
	note(made-1, booking.Refunded)
	r.Read(func(s *fsm.State) {
		ledger := s.Ledger(luigis)
		got := slices.Collect(ledger.NeedingStaff(made - 3))
		if !slices.Equal(got, []uint64{made - 2, made}) || ledger.CountNeedingStaff() != made-1 {
			t.Errorf("the list ends with %v, and has %d", got, ledger.CountNeedingStaff())
		}
		if allocations := testing.AllocsPerRun(20, func() { ledger.NeedingStaff(0) }); allocations > 2 {
			t.Errorf("beginning the list makes %v allocations", allocations)
		}
	})
}

func TestALongHistoryReadsTheSameInParts(t *testing.T) {
	r := openLuigis(t)
	claim := inventory.Claim{To: 8, Quantity: 1, Limit: inventory.NoLimit}
	terms := termsAt(r.Clock.Unix()+3600, slices.Repeat([]inventory.Claim{claim}, 500)...)
	r.Do(sale(r, luigis, terms, 0))
	for range 30 {
		r.Amend(1, &fsm.Amend{Action: booking.Change, Options: []booking.Terms{terms}})
	}
	steps, err := r.Steps(r.Reservation(1))
	r.Must(err)
	r.Read(func(s *fsm.State) {
		if len(steps) != 31 || !reflect.DeepEqual(steps, s.Record(s.Reservation(1)).Steps) {
			t.Errorf("the %d steps differ from the record's", len(steps))
		}
	})
}
