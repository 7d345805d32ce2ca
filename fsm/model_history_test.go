package fsm_test

import (
	"maps"
	"slices"

	"pgregory.net/rapid"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/history"
)

const week = 7 * 24 * 60 * 60

// past is what the model knows of an entry's retirement.
type past struct {
	// block is zero while the entry is live.
	block                       uint64
	hasGuest, traced, forgotten bool
	// changedAt is when it came to the version that was last seen.
	seen      uint64
	changedAt int64
}

func (m *model) noteChanges() {
	for _, e := range m.entries {
		if e.seen != e.version {
			e.seen, e.changedAt = e.version, m.now.Unix()
		}
	}
}

func (m *model) settled(e *entry) bool {
	owed := slices.Contains(slices.Collect(maps.Values(e.payments)), booking.RefundDue)
	return e.block == 0 && e.is(booking.Completed, booking.Cancelled, booking.NoShow) && !owed && max(e.terms.End, e.changedAt)+week <= m.now.Unix()
}

func (m *model) keepUp(u *fsm.Upkeep) (fits bool) {
	switch {
	case u.Retire != nil:
		return m.retire(u.Retire)
	case u.Archive != nil:
		fits = u.Archive.First == m.archived+1 && u.Archive.Last <= m.blocks
		if fits {
			m.archived = u.Archive.Last
		}
	case u.Recall != nil:
		e := m.entries[u.Recall.Record.Reservation.Number-1]
		fits = e.block == u.Recall.Block
		if fits {
			e.block = 0
		}
	case u.Forget != nil:
		fits, m.mayForget = m.mayForget, false
		for _, e := range m.entries {
			if e.block != 0 && e.traced {
				e.traced = e.terms.End >= u.Forget.Before
				e.forgotten, m.mayForget = e.forgotten || !e.traced, m.mayForget || e.traced
			}
		}
	}
	return fits
}

func (m *model) retire(cmd *fsm.Retire) bool {
	for i, number := range cmd.Numbers {
		if e := m.entries[number-1]; !m.settled(e) || e.version != uint64(cmd.Versions[i]) {
			return false
		}
	}
	m.blocks, m.mayForget = m.blocks+1, true
	for _, number := range cmd.Numbers {
		e := m.entries[number-1]
		e.block, e.traced = m.blocks, true
		maps.DeleteFunc(m.keys, func(_ booking.Key, use keyUse) bool { return use.permanent && use.entry == e })
	}
	return true
}

// planUpkeep mostly plans what a leader would, and now and then what must come to nothing.
func (tr *trial) planUpkeep(t *rapid.T) *fsm.Upkeep {
	e := rapid.SampledFrom(tr.entries).Draw(t, "entry")
	switch kind := rapid.IntRange(0, 7).Draw(t, "upkeep"); {
	case kind == 7:
		first := rapid.Uint64Range(1, tr.archived+1).Draw(t, "first block")
		return &fsm.Upkeep{Archive: &fsm.Archive{First: first, Last: first + rapid.Uint64Range(0, 1).Draw(t, "more blocks")}}
	case kind == 6:
		return &fsm.Upkeep{Forget: &fsm.Forget{Section: 1, Before: e.terms.End + 1}}
	case kind >= 2 && e.block != 0:
		return &fsm.Upkeep{Recall: &fsm.Recall{Block: e.block, Record: *tr.records[[2]uint64{e.number, e.version}]}}
	}
	retire, careless := new(fsm.Retire), rapid.IntRange(0, 4).Draw(t, "careless") == 4
	for _, other := range tr.entries {
		if other == e && (careless || !slices.ContainsFunc(tr.entries, tr.settled)) || tr.settled(other) && rapid.IntRange(0, 3).Draw(t, "left out") < 3 {
			retire.Numbers, retire.Versions = append(retire.Numbers, int64(other.number)), append(retire.Versions, int64(other.version))
		}
	}
	// Nobody waits for what is long over, but the model's few units stand for every time.
	waits := slices.ContainsFunc(tr.entries, func(e *entry) bool { return e.is(booking.Waiting) }) ||
		slices.ContainsFunc(tr.sent[max(len(tr.sent)-4, 0):], func(cmd *fsm.Command) bool { return cmd.Book != nil && cmd.Book.Wait != nil })
	if retire.Numbers == nil || waits {
		retire.Numbers, retire.Versions = []int64{int64(e.number)}, []int64{0}
	}
	return &fsm.Upkeep{Retire: retire}
}

// keepRecords stands in for the leader's blocks.
func (tr *trial) keepRecords(s *fsm.State) {
	for number := range s.LastReservation() {
		if r := s.Live(number + 1); r != nil && !r.Status.Active() {
			record := s.Record(r)
			record.Anonymise()
			tr.records[[2]uint64{r.Number, r.Version}] = record
		}
	}
}

// compareRetired checks that a retired entry has left the live state, and can be found.
func (tr *trial) compareRetired(t *rapid.T, s *fsm.State, e *entry) {
	record, ledger := tr.records[[2]uint64{e.number, e.version}], s.Ledger(e.venue)
	retired, id := s.Retired(e.number), record.Reservation.ID()
	switch {
	case s.Live(e.number) != nil || s.Find(id) != nil || ledger.Lists(e.number):
		t.Fatalf("%s is still live", e)
	case retired == nil || retired.Block != e.block || (retired.Trace != nil) != e.traced:
		t.Fatalf("%s is at %+v, want block %d and a trace: %v", e, retired, e.block, e.traced)
	case (s.Pack(e.block) == nil) != (e.block <= tr.archived) || (s.Section(history.SectionOf(e.number)).Block(e.block).File != 0) != (e.block <= tr.archived):
		t.Fatalf("block %d is not in just one place; %d are archived", e.block, tr.archived)
	case !slices.Contains(s.RetiredWithID(id), e.number):
		t.Fatalf("the ID of %s does not lead to it", e)
	case !slices.Contains(s.RetiredAt(ledger, 0, fsm.Days{First: e.terms.Day, Last: e.terms.Day}, len(tr.entries)), e.number):
		t.Fatalf("its venue's day does not have %s", e)
	}
}

// compareGuest checks that an entry is found by its guest's address until it is forgotten.
func (tr *trial) compareGuest(t *rapid.T, s *fsm.State, e *entry) {
	known := s.Belongs(e.number, s.Ledger(e.venue)) &&
		slices.Contains(slices.Collect(s.ReservationsOf("ana@example.com", 0)), e.number)
	if known != (e.hasGuest && !e.forgotten) || known != (s.Contact(e.number).Name != "") {
		t.Fatalf("%s is known by its address: %v, and has %+v", e, known, s.Contact(e.number))
	}
}
