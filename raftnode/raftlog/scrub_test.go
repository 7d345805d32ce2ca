package raftlog

import (
	"bytes"
	"os"
	"sync"
	"testing"

	"github.com/hashicorp/raft"
)

func TestAScrubRemovesDeletedEntriesWhileTheLogIsInUse(t *testing.T) {
	const deleted, kept = 8000, 1000
	s, path := filled(t, deleted+kept, Options{})
	check(t, s.DeleteRange(1, deleted))
	entriesInFile := func() map[string]bool {
		data, err := os.ReadFile(path)
		check(t, err)
		found := map[string]bool{}
		for _, after := range bytes.Split(data, []byte("entry number "))[1:] {
			found["entry number "+string(after[:4])] = true
		}
		return found
	}
	if len(entriesInFile()) < deleted {
		t.Fatal("the free pages do not hold the deleted entries")
	}

	last, done := uint64(deleted+kept), make(chan struct{})
	var reader sync.WaitGroup
	reader.Go(func() {
		for index := uint64(0); ; index++ {
			select {
			case <-done:
				return
			default:
			}
			if err := s.GetLog(deleted+1+index%kept, new(raft.Log)); err != nil {
				t.Error(err)
				return
			}
		}
	})
	_, err := s.Scrub(t.Context(), func() {
		last++
		check(t, s.StoreLog(entry(last)))
	})
	close(done)
	reader.Wait()
	check(t, err)
	if found := entriesInFile(); len(found) != int(last-deleted) || found[string(entry(deleted).Data)] {
		t.Errorf("the file holds %d entries, want the %d that were kept", len(found), last-deleted)
	}
	check(t, s.check())
}
