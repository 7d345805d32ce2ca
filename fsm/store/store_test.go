package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
	"pgregory.net/rapid"

	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/store/boltfile"
	"github.com/maitred/maitred/internal/prereq"
)

type text string

func (x *text) Fields(c *codec.Codec) { codec.String(c, 1, x) }

func must(t rapid.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func open(t rapid.TB, path string) *Store {
	s, err := Open(path)
	must(t, err)
	return s
}

func flush(t rapid.TB, s *Store) {
	must(t, s.Commit(s.Cut()))
	s.Settle()
}

func hashOf(t rapid.TB, path string) (sum []byte) {
	must(t, Inspect(path, func(file *Snapshot) (err error) {
		sum, err = file.Hash(context.Background())
		return err
	}))
	return sum
}

// fill writes a file of events in one flush.
func fill(t rapid.TB, path string, records map[uint64]text) string {
	s := open(t, path)
	for number, record := range records {
		s.Put(Events, number, &record)
	}
	flush(t, s)
	must(t, s.Close())
	return path
}

func TestStoreMatchesAMap(outer *testing.T) {
	const numbers = 3 * blockRows
	rapid.Check(outer, func(t *rapid.T) {
		path := filepath.Join(outer.TempDir(), "state.db")
		s := open(t, path)
		t.Cleanup(func() { s.Close() })
		want, durable := map[uint64]text{}, map[uint64]text{}
		write := func(t *rapid.T) {
			for _, number := range rapid.SliceOfN(rapid.Uint64Range(0, numbers-1), 0, 6).Draw(t, "numbers") {
				if record := rapid.SampledFrom([]text{"deleted", "", "a", "b"}).Draw(t, "record"); record == "deleted" {
					s.Delete(Events, number)
					delete(want, number)
				} else {
					s.Put(Events, number, &record)
					want[number] = record
				}
			}
		}
		read := func(t *rapid.T) {
			for number := range uint64(numbers) {
				var got text
				if record, ok := want[number]; s.Get(Events, number, &got) != ok || got != record || s.Get(Venues, number, &got) {
					t.Fatalf("record %d is %q, want %q (there: %t)", number, got, record, ok)
				}
			}
		}
		for range 4 {
			write(t)
			read(t)
			if rapid.IntRange(0, 3).Draw(t, "crash") == 2 {
				must(t, s.Close())
				s, want = open(t, path), maps.Clone(durable)
				continue
			}
			batch := s.Cut()
			durable = maps.Clone(want)
			write(t)
			read(t)
			must(t, s.Commit(batch))
			read(t)
			s.Settle()
		}
		flush(t, s)
		must(t, s.Close())
		checkFile(t, path, want)
	})
}

// checkFile wants the same records and hash however the file came about.
func checkFile(t *rapid.T, path string, want map[uint64]text) {
	must(t, Compact(path, path+".compact"))
	got := map[uint64]text{}
	must(t, Inspect(path+".compact", func(file *Snapshot) error {
		var record text
		for number := range file.Scan(Events, &record) {
			got[number] = record
		}
		return nil
	}))
	if !maps.Equal(got, want) {
		t.Fatalf("the compacted file holds %v, want %v", got, want)
	}
	if !bytes.Equal(hashOf(t, path), hashOf(t, fill(t, path+".direct", want))) {
		t.Fatalf("the hash depends on the history of %v", want)
	}
}

func TestHashTellsFilesApart(t *testing.T) {
	seen := map[string]bool{}
	for _, records := range []map[uint64]text{{}, {1: ""}, {1: "a"}, {1: "b"}, {2: "a"}, {1 + blockRows: "a"}} {
		sum := string(hashOf(t, fill(t, filepath.Join(t.TempDir(), "state.db"), records)))
		if seen[sum] {
			t.Errorf("%v hashes as another file does", records)
		}
		seen[sum] = true
	}
}

// manyPages is enough records for a branch page.
func manyPages() map[uint64]text {
	records := map[uint64]text{}
	for number := range uint64(os.Getpagesize() / 8) {
		records[number] = text(fmt.Sprintf("record %012d", number))
	}
	return records
}

// stored returns a table's keys and values as they lie in the file.
func stored(t *testing.T, path string) (pairs [][]byte) {
	must(t, Inspect(path, func(file *Snapshot) error {
		return Events.bucket(file.tx).ForEach(func(key, value []byte) error {
			pairs = append(pairs, slices.Concat(key, value))
			return nil
		})
	}))
	return pairs
}

func TestAFlippedBitInAKeyOrValueIsDetected(t *testing.T) {
	path := fill(t, filepath.Join(t.TempDir(), "state.db"), manyPages())
	pairs := stored(t, path)
	sound, err := os.ReadFile(path)
	must(t, err)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	defer file.Close()
	flip := func(at int, mask byte) {
		_, err := file.WriteAt([]byte{sound[at] ^ mask}, int64(at))
		must(t, err)
	}
	must(t, Inspect(path, func(mapped *Snapshot) error {
		for _, pair := range [][]byte{pairs[1], pairs[len(pairs)-1]} {
			start := bytes.Index(sound, pair)
			for bit := range 8 * len(pair) {
				flip(start+bit/8, 1<<(bit%8))
				if err := mapped.Verify(); !errors.Is(err, ErrDamaged) {
					t.Errorf("with bit %d of block %x flipped, Verify gave %v", bit, pair[:8], err)
				}
				flip(start+bit/8, 0)
			}
		}
		return mapped.Verify()
	}))
	flip(bytes.Index(sound, pairs[1]), 1)
	if _, err := Open(path); !errors.Is(err, ErrDamaged) {
		t.Fatalf("Open gave %v", err)
	}
}

// A page's header and index are bbolt's own, and have no checksum.
func TestAFlippedBitInAPageHeaderIsDetectedOrHarmless(t *testing.T) {
	prereq.FullRun(t)
	records := manyPages()
	path := fill(t, filepath.Join(t.TempDir(), "state.db"), records)
	sound, err := os.ReadFile(path)
	must(t, err)
	var pages []int
	must(t, Inspect(path, func(file *Snapshot) error {
		pages = []int{int(Events.bucket(file.tx).Root()), int(file.tx.Cursor().Bucket().Root())}
		return nil
	}))
	pages = append(pages, bytes.Index(sound, stored(t, path)[1])/os.Getpagesize())
	for _, page := range pages {
		const headerBits = 16 * 8
		for bit := range headerBits {
			damaged := bytes.Clone(sound)
			damaged[page*os.Getpagesize()+bit/8] ^= 1 << (bit % 8)
			must(t, errors.Join(os.Remove(path), os.WriteFile(path, damaged, 0o600)))
			s, err := Open(path)
			if err != nil {
				continue
			}
			for number, want := range records {
				if got := text(""); !s.Get(Events, number, &got) || got != want {
					t.Fatalf("with bit %d of page %d flipped, record %d reads %q", bit, page, number, got)
				}
			}
			must(t, s.Close())
		}
	}
}

func TestOpenRefusesAFileThatWasTamperedWith(t *testing.T) {
	key := blockKey(0)
	for name, c := range map[string]struct {
		tamper func(tx *bolt.Tx) error
		want   string
	}{
		"a lost block": {func(tx *bolt.Tx) error { return Events.bucket(tx).Delete(key) }, "seal"},
		"a lost table": {func(tx *bolt.Tx) error { return tx.DeleteBucket([]byte(Events.String())) }, "seal"},
		"an outdated block": {func(tx *bolt.Tx) error {
			value, _ := (&block{{present}}).encode(nil, Events, key)
			return Events.bucket(tx).Put(key, value)
		}, "seal"},
		"a block in the wrong table": {func(tx *bolt.Tx) error {
			venues, err := tx.CreateBucketIfNotExists([]byte(Venues.String()))
			must(t, err)
			return errors.Join(venues.Put(key, bytes.Clone(Events.bucket(tx).Get(key))), Events.bucket(tx).Delete(key))
		}, "checksum"},
		"a newer format": {func(tx *bolt.Tx) error {
			return tx.Bucket([]byte(sealName)).Put([]byte(sealName), []byte{7: Format + 1, 15: 0})
		}, "newer maitred"},
	} {
		path := fill(t, filepath.Join(t.TempDir(), "state.db"), map[uint64]text{1: "a", 100: "b"})
		db, err := openFile(path, false, new(boltfile.Handle))
		must(t, err)
		must(t, errors.Join(db.Update(c.tamper), db.Close()))
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: Open gave %v, want a mention of %q", name, err, c.want)
		}
	}
}

func TestOpenRefusesAFileThatWasCutShort(t *testing.T) {
	page := os.Getpagesize()
	for size, want := range map[int]string{0: "is empty", 10: "no header", page: "cut to", 2 * page: "cut to", 5 * page: "cut to"} {
		path := fill(t, filepath.Join(t.TempDir(), "state.db"), manyPages())
		must(t, os.Truncate(path, int64(size)))
		if _, err := Open(path); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), want) {
			t.Errorf("a file cut to %d bytes gave %v, want a mention of %q", size, err, want)
		}
	}
}

func TestIndexKeepsNumbersWhoseFingerprintsCollide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const numbers, fingerprints = 9, 2
		var index Index
		var added [numbers + 1]bool
		for _, number := range rapid.SliceOf(rapid.Uint64Range(1, numbers)).Draw(t, "toggled") {
			added[number] = !added[number]
			if added[number] {
				index.Add(number%fingerprints, number)
			} else {
				index.Remove(number%fingerprints, number)
			}
			for sought, want := range added {
				if index.Find(uint64(sought%fingerprints), func(n uint64) bool { return n == uint64(sought) }) != want {
					t.Fatalf("finding %d should give %t in %+v", sought, want, index)
				}
			}
		}
	})
}

func TestIndexGrowsAndShrinksWithoutLosingARecord(t *testing.T) {
	const records = 200_000
	var index Index
	fingerprint := func(number uint64) uint64 { return rand.NewPCG(number, 7).Uint64() }
	room := func() (places int) {
		for _, s := range index.shards {
			places += len(s.entries)
		}
		return places
	}
	for number := range uint64(records) {
		index.Add(fingerprint(number), number+1)
	}
	full := room()
	for number := range uint64(records) {
		if number%10 != 0 {
			index.Remove(fingerprint(number), number+1)
		}
	}
	for number := range uint64(records) {
		if found := index.Find(fingerprint(number), func(n uint64) bool { return n == number+1 }); found != (number%10 == 0) {
			t.Fatalf("record %d found: %t", number+1, found)
		}
	}
	if full > 2*records || room() > full/2 {
		t.Errorf("%d records took %d places, and a tenth of them %d", records, full, room())
	}
}
