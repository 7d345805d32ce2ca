package backup

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/fsmtest"
)

var someEntries = []fsm.JournalEntry{{Kind: fsm.RevokedToken, Number: 3, Check: 1<<64 - 1, AtMs: 1000}}

func TestTheJournalsFormatIsFixedAndEveryFlipAndCutIsRefused(t *testing.T) {
	whole := encodeJournal(someEntries)
	const want = "maitred journal 1\n" + `{"kind":"token","number":3,"check":"18446744073709551615","at_ms":1000}` + "\n"
	if got, err := decodeJournal(whole); !bytes.HasPrefix(whole, []byte(want)) || !slices.Equal(got, someEntries) {
		t.Errorf("%q reads as %v, %v", whole, got, err)
	}
	for at := range whole {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 1 << (at % 8)
		for _, damaged := range [][]byte{flipped, whole[:at]} {
			if _, err := decodeJournal(damaged); err == nil {
				t.Fatalf("damage at byte %d went unnoticed", at)
			}
		}
	}
	if _, err := decodeJournal(encodeJournal([]fsm.JournalEntry{{Kind: "from a later release"}})); err == nil {
		t.Error("an unknown kind of entry was skipped")
	}
}

func FuzzJournal(f *testing.F) {
	f.Add([]byte(`{"kind":"note","number":1,"check":"2","at_ms":3}` + "\n"))
	f.Fuzz(func(t *testing.T, lines []byte) {
		data := append([]byte(journalMagic), lines...)
		entries, err := decodeJournal(append(data, checksumLine(data)...))
		if err != nil {
			return
		}
		if again, err := decodeJournal(encodeJournal(entries)); err != nil || !slices.Equal(again, entries) {
			t.Errorf("%v reads back as %v, %v", entries, again, err)
		}
	})
}

type countedWrites struct {
	JournalDir
	count int
}

func (c *countedWrites) Write(ctx context.Context, name string, data []byte) error {
	c.count++
	return c.JournalDir.Write(ctx, name, data)
}

func TestACopyRewritesOnlyItsLastFileAndThoseThatAreLost(t *testing.T) {
	r, dir := fsmtest.Open(t, nil), t.TempDir()
	place := &countedWrites{JournalDir: JournalDir(dir)}
	files := JournalCopy{Place: place, Lineage: "first", Cluster: "second", Node: "n1"}
	revoke := func(count, wantWrites int) {
		t.Helper()
		for range count {
			token := r.Do(&fsm.Command{Request: booking.Request{Principal: access.AdminPrincipal}, Issue: &access.Token{Role: access.Partner}}).Token
			r.Do(&fsm.Command{Revoke: token.Number})
		}
		place.count = 0
		check(t, files.Update(t.Context(), r.Machine))
		want, err := r.Journal(1, r.JournalLength())
		check(t, err)
		got, _, err := ReadJournal(t.Context(), place, "first")
		check(t, err)
		if !slices.Equal(got, want) || place.count != wantWrites {
			t.Fatalf("after %d writes, want %d, the files have %d of %d entries", place.count, wantWrites, len(got), len(want))
		}
	}
	revoke(0, 0)
	revoke(EntriesPerFile-1, 1)
	revoke(2, 2)
	revoke(1, 1)
	revoke(0, 0)
	check(t, os.Remove(filepath.Join(dir, "first.second.n1.000001.journal")))
	revoke(1, 2)
	if _, found, err := ReadJournal(t.Context(), place, "another"); found > 0 || err != nil {
		t.Errorf("another lineage has %d files, %v", found, err)
	}
}
