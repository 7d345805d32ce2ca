package fsm

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/history"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/store"
)

// AuditReport is one replica's answer to an Audit command.
type AuditReport struct {
	// Hash covers every record as of the entry at Index.
	Index uint64
	Hash  string
	// Reservations is how many were recounted: the live ones.
	Reservations int
	// Faults lists damage, and counters that differ from their recount.
	Faults []string
}

const (
	// auditLifetime is how long a replica keeps its state for AuditResult.
	auditLifetime  = 30 * time.Second
	maxAuditFaults = 20
)

// audits holds the snapshots that Audit commands took and nobody has claimed.
type audits struct {
	mu   sync.Mutex
	kept map[uint64]*Snapshot
}

func (m *Machine) keepForAudit(id uint64) error {
	snapshot, err := m.snapshot()
	if err != nil {
		return err
	}
	m.audits.drop(id)
	m.audits.mu.Lock()
	defer m.audits.mu.Unlock()
	if m.audits.kept == nil {
		m.audits.kept = map[uint64]*Snapshot{}
	}
	m.audits.kept[id] = snapshot
	time.AfterFunc(auditLifetime, func() { m.audits.drop(id) })
	return nil
}

func (a *audits) claim(id uint64) *Snapshot {
	a.mu.Lock()
	defer a.mu.Unlock()
	defer delete(a.kept, id)
	return a.kept[id]
}

func (a *audits) drop(id uint64) {
	if snapshot := a.claim(id); snapshot != nil {
		snapshot.Close()
	}
}

func (a *audits) dropAll() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, snapshot := range a.kept {
		snapshot.Close()
	}
	clear(a.kept)
}

// AuditResult hashes the state that an applied Audit command kept, and recounts
// every counter. It answers once for each ID. An error means "could not compare".
func (m *Machine) AuditResult(ctx context.Context, id uint64) (AuditReport, error) {
	snapshot := m.audits.claim(id)
	if snapshot == nil {
		return AuditReport{}, errors.New("this replica does not have its state as of that audit")
	}
	defer snapshot.Close()
	hash, err := snapshot.file.Hash(ctx)
	report := AuditReport{Index: snapshot.index, Hash: hex.EncodeToString(hash)}
	if err == nil {
		err = m.recount(ctx, snapshot, &report)
	}
	if err == nil {
		err = accountForAll(snapshot.file, &report)
	}
	if errors.Is(err, store.ErrDamaged) {
		report.Faults, err = append(report.Faults, err.Error()), nil
	}
	return report, err
}

// accountForAll checks that every reservation ever made is either live or in a block.
func accountForAll(file *store.Snapshot, report *AuditReport) (err error) {
	defer store.Recover(&err)
	var h head
	file.Get(store.Head, headNumber, &h)
	var section history.Section
	var retired uint64
	for number := range file.Scan(store.Sections, &section) {
		retired += uint64(len(section.Numbers(number, 0)))
	}
	if retired != h.Past.Retired || retired+uint64(report.Reservations) != h.LastReservation {
		const fault = "of %d reservations, %d are live and %d in blocks"
		report.Faults = append(report.Faults, fmt.Sprintf(fault, h.LastReservation, report.Reservations, retired))
	}
	return nil
}

// tally is one venue's reservations, counted again.
type tally struct {
	counters     inventory.Counters
	reservations int
}

func (t *tally) add(r *booking.Reservation) {
	t.counters.Swap(nil, r.Held())
	t.reservations++
}

// tallies recounts every venue. It reads a snapshot's reservations in order,
// which needs no lock and is far faster than reading them venue by venue.
func tallies(ctx context.Context, file *store.Snapshot) (byVenue []tally, err error) {
	defer store.Recover(&err)
	var h head
	file.Get(store.Head, headNumber, &h)
	byVenue = make([]tally, h.LastVenue)
	var r booking.Reservation
	for range file.Scan(store.Reservations, &r) {
		if ctx.Err() != nil {
			break
		}
		byVenue[r.Venue-1].add(&r)
	}
	return byVenue, ctx.Err()
}

// recount compares the live counters one venue at a time, so that writes go on
// in between. A venue that has changed since the snapshot is counted afresh.
func (m *Machine) recount(ctx context.Context, snapshot *Snapshot, report *AuditReport) error {
	byVenue, err := tallies(ctx, snapshot.file)
	for i := 0; i < len(byVenue) && err == nil; i++ {
		counted, replaced := byVenue[i], false
		report.Reservations += counted.reservations
		err = m.View(func(s *State) {
			replaced = s.head.Applied < snapshot.index
			if replaced {
				return
			}
			ledger := s.ledgers[i]
			if ledger.changedAt > snapshot.index {
				counted = tally{}
				for _, listed := range ledger.listing {
					counted.add(s.Reservation(listed.number()))
				}
			}
			agrees := counted.counters.Equal(&ledger.Counters) && counted.reservations == len(ledger.listing)
			if !agrees && len(report.Faults) < maxAuditFaults {
				fault := fmt.Sprintf("the counters of %s differ from its reservations", ledger.Venue.ID)
				report.Faults = append(report.Faults, fault)
			}
		})
		if replaced {
			return errors.New("a snapshot replaced the state during the recount")
		}
		err = cmp.Or(err, ctx.Err())
	}
	return err
}
