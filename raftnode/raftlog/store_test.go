package raftlog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/hashicorp/raft"
	"pgregory.net/rapid"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func entry(index uint64) *raft.Log {
	return &raft.Log{Index: index, Term: 2, Data: fmt.Appendf(nil, "entry number %04d", index)}
}

func filled(t *testing.T, count uint64, options Options) (*Store, string) {
	path := filepath.Join(t.TempDir(), "raft.db")
	s, err := Open(path, options)
	check(t, err)
	t.Cleanup(func() { s.Close() })
	var entries []*raft.Log
	for index := range count {
		entries = append(entries, entry(index+1))
	}
	check(t, errors.Join(s.SetUint64([]byte(keyTerm), 2), s.StoreLogs(entries)))
	return s, path
}

// flip changes one bit at an offset from each copy of text in the file.
func flip(t *testing.T, path, text string, offset int) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	check(t, err)
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, 64<<10)) // The rest is room to grow.
	check(t, err)
	for at := range content {
		if bytes.HasPrefix(content[at:], []byte(text)) {
			_, err := file.WriteAt([]byte{content[at+offset] ^ 4}, int64(at+offset))
			check(t, err)
		}
	}
}

func TestNoFlippedBitChangesAnEntry(t *testing.T) {
	caught := 0
	// The offsets span the entry's key, its fields and their names.
	for offset := -40; offset < 56; offset++ {
		s, path := filled(t, 100, Options{})
		check(t, s.Close())
		flip(t, path, "entry number 0050", offset)
		s, err := Open(path, Options{})
		if errors.Is(err, ErrDamaged) {
			caught++
			continue
		}
		check(t, err)
		for index := uint64(1); index <= 100; index++ {
			var got raft.Log
			check(t, s.GetLog(index, &got))
			if got.AppendedAt = (time.Time{}); !reflect.DeepEqual(&got, entry(index)) {
				t.Errorf("a flip at %d made entry %d %+v", offset, index, got)
			}
		}
		check(t, s.Close())
	}
	if caught < len(entry(50).Data) {
		t.Errorf("only %d flips were noticed", caught)
	}
}

func TestDamageUnderARunningNodeIsFatal(t *testing.T) {
	var fatal []error
	s, path := filled(t, 3, Options{Fatal: func(err error) { fatal = append(fatal, err) }})
	check(t, s.Save("record", "a record"))
	flip(t, path, "entry number 0002", 0)
	flip(t, path, "a record", 0)
	var got raft.Log
	if err := s.GetLog(2, &got); !errors.Is(err, ErrDamaged) || got.Data != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	if err := s.Load("record", new(string)); !errors.Is(err, ErrDamaged) || len(fatal) != 2 {
		t.Errorf("got %v, and %d fatal errors", err, len(fatal))
	}
}

func TestAVoteIsNeverTorn(t *testing.T) {
	s, path := filled(t, 1, Options{})
	check(t, errors.Join(s.SetUint64([]byte(keyVoteTerm), 1), s.Set([]byte(keyVoteCandidate), []byte("old"))))
	check(t, s.SetUint64([]byte(keyVoteTerm), 2)) // And the node dies before the candidate.
	check(t, s.Close())

	s, err := Open(path, Options{})
	check(t, err)
	defer s.Close()
	term, termErr := s.GetUint64([]byte(keyVoteTerm))
	candidate, err := s.Get([]byte(keyVoteCandidate))
	if check(t, errors.Join(termErr, err)); term != 1 || string(candidate) != "old" {
		t.Errorf("the vote of term %d went to %q", term, candidate)
	}
}

func TestAHungWriteIsFatal(t *testing.T) {
	fatal := make(chan error, 1)
	s, _ := filled(t, 1, Options{})
	s.options.HangLimit, s.options.Fatal = time.Millisecond, func(err error) { fatal <- err }
	check(t, s.write(func() error {
		if err := <-fatal; err == nil || s.Stalled() < time.Millisecond {
			t.Errorf("got %v after a stall of %v", err, s.Stalled())
		}
		return nil
	}))
	if s.Stalled() != 0 {
		t.Error("the store still counts as stalled")
	}
}

// bbolt's cursors can skip keys while they delete.
func TestDeleteRangeLeavesNoEntryBehind(t *testing.T) {
	s, _ := filled(t, 3000, Options{})
	check(t, errors.Join(s.DeleteRange(1, 1200), s.DeleteRange(1800, 3000), s.check()))
	if first, last, err := s.Bounds(); first != 1201 || last != 1799 || err != nil {
		t.Errorf("the log runs from %d to %d, %v", first, last, err)
	}
}

func TestSpacersNeverShow(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		s, _ := filled(t, 1, Options{})
		defer s.Close()
		want, next := []*raft.Log{entry(1)}, uint64(2)
		for range rapid.IntRange(1, 6).Draw(rt, "steps") {
			var added []*raft.Log
			for _, size := range rapid.SliceOfN(rapid.SampledFrom([]int{1, largeBytes, largeBytes + 1}), 1, 4).Draw(rt, "sizes") {
				added = append(added, &raft.Log{Index: next, Term: 2, Data: bytes.Repeat([]byte{byte(next)}, size)})
				next++
			}
			want = append(want, added...)
			err := s.StoreLogs(added)
			// A leader overrules the end of the log, or a snapshot replaces its start.
			if count := rapid.IntRange(0, len(want)).Draw(rt, "deleted"); count > 0 && rapid.Bool().Draw(rt, "end") {
				err = errors.Join(err, s.DeleteRange(next-uint64(count), next-1))
				want, next = want[:len(want)-count], next-uint64(count)
			} else if count > 0 {
				err = errors.Join(err, s.DeleteRange(want[0].Index, want[count-1].Index))
				want = want[count:]
			}
			if err = errors.Join(err, s.check()); err != nil {
				rt.Fatal(err)
			}
			holdsExactly(rt, s, want, next)
		}
	})
}

func holdsExactly(t *rapid.T, s *Store, want []*raft.Log, next uint64) {
	var wantFirst, wantLast uint64
	if len(want) > 0 {
		wantFirst, wantLast = want[0].Index, next-1
	}
	if first, last, err := s.Bounds(); first != wantFirst || last != wantLast || err != nil {
		t.Fatalf("the log runs from %d to %d, and not from %d to %d: %v", first, last, wantFirst, wantLast, err)
	}
	var got raft.Log
	for _, e := range want {
		if err := s.GetLog(e.Index, &got); err != nil || got.Index != e.Index || !bytes.Equal(got.Data, e.Data) {
			t.Fatalf("entry %d came back as %d with %d bytes: %v", e.Index, got.Index, len(got.Data), err)
		}
	}
	if err := s.GetLog(next, &got); !errors.Is(err, raft.ErrLogNotFound) {
		t.Fatalf("past the end: %v", err)
	}
}

func TestALogWithoutSpacingIsRefused(t *testing.T) {
	for _, keys := range [][2]uint64{{1, 3}, {1, 100}, {spacing, spacing + 2}, {803, 900}} {
		s, path := filled(t, 1, Options{})
		var entries []*raft.Log
		for key := keys[0]; key <= keys[1]; key++ {
			e := entry(key)
			e.Extensions = entryChecksum(e)
			entries = append(entries, e)
		}
		check(t, errors.Join(s.DeleteRange(1, 1), s.bolt.StoreLogs(entries), s.Close()))
		if _, err := Open(path, Options{}); !errors.Is(err, ErrDamaged) {
			t.Errorf("keys %v: got %v", keys, err)
		}
	}
}
