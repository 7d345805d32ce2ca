package fsm

import (
	"iter"
	"slices"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/store"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// Import brings stays that were sold elsewhere to the basis's hotel. Each is
// decided by itself, in order, and none sends a message.
type Import struct{ Stays []Imported }

func (i *Import) Fields(c *codec.Codec) { codec.List(c, 1, &i.Stays) }

// Fill adds stays until the import has a venue's share of an entry's work. The rest need another command.
func (i *Import) Fill(stays iter.Seq[Imported]) {
	work := 0
	for stay := range stays {
		i.Stays = append(i.Stays, stay)
		work += 2*(recordWork+termsWork(&stay.Terms)) + len(codec.Append(nil, &stay))/bytesPerWork
		if work >= VenueWork {
			return
		}
	}
}

func (i *Import) known() bool {
	return !slices.ContainsFunc(i.Stays, func(stay Imported) bool {
		return stay.Refusal == nil && (!stay.Status.Known() || stay.Source > booking.WalkIn)
	})
}

// Imported is one stay of an Import.
type Imported struct {
	OwnID string
	// Digest tells a repeat from another stay with the same ID.
	Digest uint64
	// Refusal is set if the leader refused the stay. That is the verdict, unless the stay was imported earlier.
	Refusal *refusal.Refusal

	Status                 booking.Status
	Source                 booking.Source
	CreatedAt, CancelledAt int64
	Terms                  booking.Terms
	Contact                booking.Contact
}

func (i *Imported) Fields(c *codec.Codec) {
	codec.String(c, 1, &i.OwnID)
	codec.Uint(c, 2, &i.Digest)
	codec.Optional(c, 3, &i.Refusal)
	codec.Uint(c, 4, &i.Status)
	codec.Uint(c, 5, &i.Source)
	codec.Int(c, 6, &i.CreatedAt)
	codec.Int(c, 7, &i.CancelledAt)
	codec.Nested(c, 8, &i.Terms)
	codec.Nested(c, 9, &i.Contact)
}

// Verdicts is what became of each stay of an Import.
type Verdicts struct{ Stays []Verdict }

func (v *Verdicts) Fields(c *codec.Codec) { codec.List(c, 1, &v.Stays) }

// Verdict is zero for a stay that is new and fits.
type Verdict struct {
	Existing bool
	Refusal  *refusal.Refusal
}

func (v *Verdict) Fields(c *codec.Codec) {
	codec.Bool(c, 1, &v.Existing)
	codec.Optional(c, 2, &v.Refusal)
}

// Judge returns what importing a stay would come to.
func (s *State) Judge(ledger *Ledger, stay *Imported) Verdict {
	if s.taken(stay.OwnID) {
		if !s.hasImported(ledger, stay) {
			return Verdict{Refusal: reason.ImportedIDTaken(stay.OwnID)}
		}
		return Verdict{Existing: true}
	}
	if stay.Refusal != nil {
		return Verdict{Refusal: stay.Refusal}
	}
	if stay.OwnID == "" || stay.Terms.Stay == nil || malformed(stay.Terms) || stay.Status == booking.Reserved ||
		stay.Status == booking.Waiting {
		return Verdict{Refusal: reason.TermsOutOfRange()}
	}
	r := booking.Reservation{Status: stay.Status, Terms: stay.Terms}
	if short, fits := ledger.Counters.Fits(nil, r.Held()); !fits {
		return Verdict{Refusal: reason.SoldOut(short)}
	}
	return Verdict{}
}

// hasImported reports whether the reservation with a stay's ID is that stay. Once its
// guest has been erased or forgotten, only the venue can be compared.
func (s *State) hasImported(ledger *Ledger, stay *Imported) bool {
	if had := s.FindOutline(stay.OwnID); had != nil {
		return had.Venue == ledger.Venue.Number && (had.Erased || had.Request.Digest == stay.Digest)
	}
	return slices.ContainsFunc(s.retiredWithOwnID(stay.OwnID), func(number uint64) bool {
		return slices.Contains(s.RetiredAt(ledger, number-1, DaysFrom(0), 1), number)
	})
}

func (s *State) importStays(principal string, stays []Imported, ledger *Ledger) Result {
	verdicts, earlier := make([]Verdict, len(stays)), len(s.changes)
	for i := range stays {
		stay := &stays[i]
		verdicts[i] = s.Judge(ledger, stay)
		if verdicts[i] != (Verdict{}) {
			continue
		}
		s.head.LastReservation++
		r := &booking.Reservation{
			Number: s.head.LastReservation, OwnID: stay.OwnID, Venue: ledger.Venue.Number,
			Request: booking.Request{Principal: principal, Key: booking.NewKey("", "import", stay.OwnID), Digest: stay.Digest},
			Status:  stay.Status, Source: stay.Source, CreatedAt: stay.CreatedAt, CancelledAt: stay.CancelledAt,
			Terms: stay.Terms,
		}
		if r.Status == booking.Cancelled {
			r.CancelReason = booking.ByGuest
		}
		s.store.Put(store.Contacts, r.Number, &stay.Contact)
		s.trackContact(r.Number, &stay.Contact)
		s.save(nil, r, booking.Event{Action: booking.Import, Actor: principal})
	}
	// One change stands for them all, so that the observer need not go through each stay's.
	s.changes = append(s.changes[:earlier], Change{Ledger: ledger, Replaced: true})
	return Result{Venue: ledger.Venue, Verdicts: &Verdicts{verdicts}}
}
