package fsm

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/store"
)

// AuditReport is one replica's answer to an Audit command.
type AuditReport struct {
	// Hash covers every record as of the entry at Index.
	Index uint64
	Hash  string
	// Reservations is how many were recounted.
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
	hash, err := snapshot.file.Hash(ctx)
	snapshot.Close()
	report := AuditReport{Index: snapshot.index, Hash: hex.EncodeToString(hash)}
	if err == nil {
		err = m.recount(ctx, &report)
	}
	if errors.Is(err, store.ErrDamaged) {
		report.Faults, err = append(report.Faults, err.Error()), nil
	}
	return report, err
}

// recount takes one venue at a time, so that writes go on in between.
func (m *Machine) recount(ctx context.Context, report *AuditReport) error {
	start := m.position.Load().head
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	for number := uint32(1); number <= start.LastVenue && ctx.Err() == nil; number++ {
		err := m.View(func(s *State) {
			if s.head.Applied < start.Applied {
				cancel(errors.New("a snapshot replaced the state during the recount"))
				return
			}
			ledger := s.LedgerAt(number)
			var recounted inventory.Counters
			for _, listed := range ledger.listing {
				recounted.Swap(nil, s.Reservation(listed.number()).Held())
				if listed.number() <= start.LastReservation {
					report.Reservations++
				}
			}
			if !recounted.Equal(&ledger.Counters) && len(report.Faults) < maxAuditFaults {
				report.Faults = append(report.Faults, fmt.Sprintf("the counters of %s differ from its reservations", ledger.Venue.ID))
			}
		})
		if err != nil {
			return err
		}
	}
	if ctx.Err() == nil && uint64(report.Reservations) != start.LastReservation {
		report.Faults = append(report.Faults, fmt.Sprintf("the venues list %d of %d reservations", report.Reservations, start.LastReservation))
	}
	return context.Cause(ctx)
}
