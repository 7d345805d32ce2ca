package fsm_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/fsmtest"
	"github.com/maitred/maitred/fsm/store"
)

const snapshotMagic = "maitred snapshot 1\n"

func streamOf(r *fsmtest.Replica, snapshot *fsm.Snapshot) []byte {
	defer snapshot.Close()
	var stream bytes.Buffer
	written, err := snapshot.WriteTo(&stream)
	r.Must(err)
	if written != snapshot.Size() || written != int64(stream.Len()) {
		r.Must(errors.New("the snapshot's size is not what it wrote"))
	}
	return stream.Bytes()
}

func snapshotOf(r *fsmtest.Replica) []byte {
	snapshot, err := r.Snapshot()
	r.Must(err)
	return streamOf(r, snapshot)
}

func install(r *fsmtest.Replica, stream []byte) {
	index, err := fsm.Receive(bytes.NewReader(stream), r.Path+".received")
	r.Must(err)
	r.Must(r.Install(r.Path + ".received"))
	if r.Applied() != index {
		r.Must(errors.New("the installed index is not the received one"))
	}
}

// frame is the stream's format, spelt out.
func frame(file []byte) []byte {
	stream := append(binary.BigEndian.AppendUint64([]byte(snapshotMagic), uint64(len(file))), file...)
	sum := sha256.Sum256(stream)
	return append(stream, sum[:]...)
}

func unframe(stream []byte) []byte { return stream[len(snapshotMagic)+8 : len(stream)-sha256.Size] }

func TestASnapshotKeepsItsFormat(t *testing.T) {
	if stream := snapshotOf(openLuigis(t)); !bytes.Equal(stream, frame(unframe(stream))) {
		t.Fatalf("the stream begins %q", stream[:32])
	}
}

func TestASnapshotOutlivesLaterWritesAndAnInstall(t *testing.T) {
	r := openLuigis(t)
	early := snapshotOf(r)
	r.Do(bookOne(r, "first", 5))
	want := r.Audit()
	snapshot, err := r.Snapshot()
	r.Must(err)
	r.Do(bookOne(r, "second", 5))
	r.Must(r.Flush())
	install(r, early)

	other := fsmtest.Open(t, nil)
	install(other, streamOf(r, snapshot))
	expect(t, other.Do(bookOne(other, "first", 5)), "#1 version 1 booked")
	if other.Applied() != snapshot.Index()+1 || other.Stats().Reservations != 1 {
		t.Fatalf("the copy is at %d with %+v", other.Applied(), other.Stats())
	}
	r.Do(bookOne(r, "first", 5))
	if r.Audit() != want {
		t.Fatal("replaying from the earlier snapshot gave another state")
	}
}

func TestReceiveRefusesADamagedStreamAndLeavesNoFile(t *testing.T) {
	r := openLuigis(t)
	sound, path := snapshotOf(r), r.Path+".received"
	refuse := func(stream []byte, what string, at int) {
		if _, err := fsm.Receive(bytes.NewReader(stream), path); err == nil {
			t.Fatalf("a stream with %s at %d was accepted", what, at)
		}
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("a stream with %s at %d left a file: %v", what, at, err)
		}
	}
	for at := range sound {
		if framing := at < len(snapshotMagic)+8 || at >= len(sound)-sha256.Size; framing || at%509 == 0 {
			flipped := bytes.Clone(sound)
			flipped[at] ^= 1 << (at % 8)
			refuse(flipped, "a flipped bit", at)
			refuse(sound[:at], "its end", at)
		}
	}
	refuse(slices.Concat(sound, []byte{0}), "one byte more", len(sound))
	refuse(frame(bytes.ReplaceAll(unframe(sound), []byte("Luigi"), []byte("Muigi"))), "damage under a good checksum", 0)
}

func TestDamageUnderARunningMachineStopsIt(t *testing.T) {
	for name, meet := range map[string]func(*fsmtest.Replica) error{
		"a read":     func(r *fsmtest.Replica) error { return r.View(func(s *fsm.State) { s.Describe(s.Reservation(1)) }) },
		"a snapshot": func(r *fsmtest.Replica) error { _, err := r.Snapshot(); return err },
		"a flush":    func(r *fsmtest.Replica) error { r.Do(bookOne(r, "second", 5)); return r.Flush() },
	} {
		t.Run(name, func(t *testing.T) {
			r := openLuigis(t)
			r.Do(bookOne(r, "first", 5))
			r.Must(r.Flush())
			sound, err := os.ReadFile(r.Path)
			r.Must(err)
			file, err := os.OpenFile(r.Path, os.O_WRONLY, 0)
			r.Must(err)
			_, err = file.WriteAt([]byte("C"), int64(bytes.Index(sound, []byte("Ana"))))
			r.Must(errors.Join(err, file.Close()))

			if err := meet(r); !errors.Is(err, store.ErrDamaged) {
				t.Fatalf("got %v", err)
			}
			if _, err := r.Apply(r.Applied()+1, fsmtest.Entry(r.Clock)); err == nil || !errors.Is(<-r.Failed(), store.ErrDamaged) {
				t.Fatal("the machine went on")
			}
		})
	}
}
