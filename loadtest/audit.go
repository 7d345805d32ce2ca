package loadtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
)

// venue is a place that the run booked, as the audit sees it.
type venue interface {
	acknowledged() *[]uint64
	filter() client.ReservationFilter
	// claims are what a live reservation takes, worked out without the server's counters.
	claims(reservation wire.Reservation) ([]claim, error)
	// margin is how many more than its limit the venue has chosen to sell of some stock.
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

// Audit is the result of checking the cluster's reservations after a run.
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

// OK reports whether the audit finished and found nothing wrong.
func (a *Audit) OK() bool { return len(a.Findings) == 0 }

func (a *Audit) String() string {
	return fmt.Sprintf("%d bookings acknowledged, %d checked: %d missing, %d oversold; %d cancelled afterwards",
		a.Acknowledged, a.Checked, a.Missing, a.Oversold, a.Cancelled)
}

func (a *Audit) add(part Audit) {
	const mostFindings = 10
	a.Checked += part.Checked
	a.Missing += part.Missing
	a.Oversold += part.Oversold
	a.Cancelled += part.Cancelled
	a.Findings = append(a.Findings, part.Findings[:min(len(part.Findings), max(0, mostFindings-len(a.Findings)))]...)
}

// Audit checks the stored reservations against what the cluster acknowledged. It then cancels the run's bookings,
// unless the target keeps them. Call it once, last.
func (s *Site) Audit(ctx context.Context) *Audit {
	audit, target := &Audit{}, s.target
	if err := s.settle(ctx); err != nil {
		audit.Findings = append(audit.Findings, "a booking's outcome is still unknown: "+err.Error())
	}
	venues := s.ledger.venues
	rand.Shuffle(len(venues), func(i, j int) { venues[i], venues[j] = venues[j], venues[i] })
	for _, v := range venues {
		audit.Acknowledged += len(*v.acknowledged())
	}
	if target.Keep && target.AuditLimit > 0 {
		venues = venues[:min(len(venues), target.AuditLimit)]
	}
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(64)
	for _, v := range venues {
		group.Go(func() error {
			part, err := auditVenue(ctx, s.bookers, v, *v.acknowledged(), !target.Keep)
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

func auditVenue(ctx context.Context, c *client.Client, v venue, acknowledged []uint64, cancel bool) (Audit, error) {
	slices.Sort(acknowledged)
	var ours []wire.Reservation
	count := recount{sold: map[stock]int{}, limits: map[stock]int{}}
	for reservation, err := range c.Reservations(ctx, v.filter()) {
		if err != nil {
			return Audit{}, err
		}
		_, mine := slices.BinarySearch(acknowledged, fingerprint(reservation))
		if mine {
			ours = append(ours, wire.Reservation{ID: reservation.ID, Status: reservation.Status})
		}
		if slices.Contains([]string{wire.StatusReserved, wire.StatusBooked, wire.StatusConfirmed, wire.StatusArrived},
			reservation.Status) {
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
	audit := Audit{
		Checked: len(acknowledged), Missing: len(acknowledged) - len(ours), Oversold: len(oversold), Findings: oversold,
	}
	if audit.Missing != 0 {
		audit.Findings = append(audit.Findings,
			fmt.Sprintf("%s holds %d of the %d bookings that it acknowledged", idOf(v), len(ours), len(acknowledged)))
	}
	if !cancel {
		return audit, nil
	}
	for _, r := range ours {
		end := c.Cancel
		if r.Status == wire.StatusCancelled {
			continue
		} else if r.Status == wire.StatusArrived {
			end = c.Complete
		}
		if _, err := end(ctx, r.ID, client.Undecoded()); err != nil {
			return audit, err
		}
		audit.Cancelled++
	}
	return audit, nil
}

// recount adds up claims. It checks only the stock that the run booked, because a venue may have cut its capacity
// elsewhere below what it had already sold.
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
			findings = append(findings, fmt.Sprintf("%s has oversold %s at %s: %d of %d",
				idOf(v), s.class, when, r.sold[s], limit+margin))
		}
	}
	slices.Sort(findings)
	return findings, nil
}

func idOf(v venue) string { return v.filter().RestaurantID + v.filter().HotelID }
