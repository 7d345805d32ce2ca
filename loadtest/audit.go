package loadtest

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
)

// venue is a place that the run booked, as the audit sees it.
type venue interface {
	filter() client.ReservationFilter
	// claims are what a live reservation takes, worked out without the server's counters.
	claims(reservation wire.Reservation) ([]claim, error)
	// margin is how far past its limit the venue has chosen to sell some stock.
	margin(ctx context.Context, c *client.Client, s stock) (int, error)
}

// stock is a kind of table or room at one time.
type stock struct {
	class string
	at    int64 // Unix seconds
}

type claim struct {
	stock
	quantity, limit int
}

// ledger remembers what the cluster acknowledged, in eight bytes a booking.
type ledger struct {
	mu         sync.Mutex
	booked     map[venue][]uint64
	unanswered []unanswered
}

type unanswered struct {
	venue   venue
	booking wire.Booking
	key     string
}

func fingerprint(r wire.Reservation) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(r.ID + " " + r.Start + r.RoomID + r.StartDate + r.EndDate))
	return hash.Sum64() + uint64(r.Party)
}

// book makes a test booking under a random key, and enters its outcome in the ledger.
func (s *site) book(ctx context.Context, at venue, booking wire.Booking, options ...client.Option) (client.Receipt, error) {
	booking.Guest, booking.Test = wire.Guest{Name: "Load Test"}, true
	var receipt client.Receipt
	reservation, err := s.bookers.Book(ctx, booking, append(options, client.Into(&receipt))...)

	l := &s.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		l.booked[at] = append(l.booked[at], fingerprint(reservation))
	} else if lost, ok := errors.AsType[*client.UnansweredError](err); ok {
		l.unanswered = append(l.unanswered, unanswered{at, booking, lost.Key})
	}
	return receipt, err
}

// Audit is what the book held after a run.
type Audit struct {
	// Acknowledged bookings were answered with 201. Checked ones were looked for.
	Acknowledged int `json:"acknowledged"`
	Checked      int `json:"checked"`
	// Missing ones were not found as acknowledged.
	Missing int `json:"missing"`
	// Oversold counts the slots and nights, among those that the run booked, that are sold past their limit.
	Oversold  int `json:"oversold"`
	Cancelled int `json:"cancelled"`
	// Findings are the first few faults, and whatever kept the audit from finishing.
	Findings []string `json:"findings"`
}

// OK is false for an audit that could not finish, too.
func (a *Audit) OK() bool { return len(a.Findings) == 0 }

func (a *Audit) add(part Audit) {
	const mostFindings = 10
	a.Checked += part.Checked
	a.Missing += part.Missing
	a.Oversold += part.Oversold
	a.Cancelled += part.Cancelled
	a.Findings = append(a.Findings, part.Findings[:min(len(part.Findings), max(0, mostFindings-len(a.Findings)))]...)
}

func (s *site) audit(ctx context.Context, target Target) *Audit {
	audit := &Audit{}
	if err := s.settle(ctx); err != nil {
		audit.Findings = append(audit.Findings, "a booking's outcome is still unknown: "+err.Error())
	}
	venues := slices.Collect(maps.Keys(s.ledger.booked))
	for _, v := range venues {
		audit.Acknowledged += len(s.ledger.booked[v])
	}
	if target.Keep && target.AuditLimit > 0 {
		venues = venues[:min(len(venues), target.AuditLimit)]
	}
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(64)
	for _, v := range venues {
		group.Go(func() error {
			part, err := auditVenue(ctx, s.bookers, v, s.ledger.booked[v], !target.Keep)
			mu.Lock()
			defer mu.Unlock()
			audit.add(part)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		audit.Findings = append(audit.Findings, "the audit could not finish, so test bookings may remain: "+err.Error())
	}
	return audit
}

// settle repeats the bookings that got no answer, since each may hold a table.
func (s *site) settle(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(64)
	for _, u := range slices.Clone(s.ledger.unanswered) {
		group.Go(func() error {
			_, err := s.book(ctx, u.venue, u.booking, client.Key(u.key))
			if _, lost := errors.AsType[*client.UnansweredError](err); lost {
				return err
			}
			return nil
		})
	}
	return group.Wait()
}

func auditVenue(ctx context.Context, c *client.Client, v venue, acknowledged []uint64, cancel bool) (Audit, error) {
	slices.Sort(acknowledged)
	var ours []string
	count := recount{sold: map[stock]int{}, limits: map[stock]int{}}
	for reservation, err := range c.Reservations(ctx, v.filter()) {
		if err != nil {
			return Audit{}, err
		}
		if reservation.Status == wire.StatusCancelled && reservation.CancelReason != "expired" {
			continue
		}
		_, mine := slices.BinarySearch(acknowledged, fingerprint(reservation))
		if mine {
			ours = append(ours, reservation.ID)
		}
		if slices.Contains([]string{wire.StatusReserved, wire.StatusBooked, wire.StatusConfirmed}, reservation.Status) {
			claims, err := v.claims(reservation)
			if err != nil {
				return Audit{}, err
			}
			count.add(claims, mine)
		}
	}
	oversold, err := count.oversold(ctx, c, v)
	if err != nil {
		return Audit{}, err
	}
	audit := Audit{Checked: len(acknowledged), Missing: len(acknowledged) - len(ours), Oversold: len(oversold), Findings: oversold}
	if audit.Missing != 0 {
		audit.Findings = append(audit.Findings, fmt.Sprintf("%s holds %d of the %d bookings that it acknowledged", idOf(v), len(ours), len(acknowledged)))
	}
	if !cancel {
		return audit, nil
	}
	for _, id := range ours {
		if _, err := c.Cancel(ctx, id, client.Undecoded()); err != nil {
			return audit, err
		}
		audit.Cancelled++
	}
	return audit, nil
}

// recount adds up claims. It judges only stock that the run took from, since
// a venue may have lowered a count under its other bookings.
type recount struct{ sold, limits map[stock]int }

func (r recount) add(claims []claim, ours bool) {
	for _, c := range claims {
		r.sold[c.stock] += c.quantity
		if ours {
			r.limits[c.stock] = c.limit
		}
	}
}

func (r recount) oversold(ctx context.Context, c *client.Client, v venue) (findings []string, err error) {
	for s, limit := range r.limits {
		if r.sold[s] <= limit {
			continue
		}
		margin, err := v.margin(ctx, c, s)
		if err != nil {
			return nil, err
		}
		if r.sold[s] > limit+margin {
			when := time.Unix(s.at, 0).UTC().Format(time.RFC3339)
			findings = append(findings, fmt.Sprintf("%s has oversold %s at %s: %d of %d", idOf(v), s.class, when, r.sold[s], limit+margin))
		}
	}
	slices.Sort(findings)
	return findings, nil
}

func idOf(v venue) string { return v.filter().RestaurantID + v.filter().HotelID }
