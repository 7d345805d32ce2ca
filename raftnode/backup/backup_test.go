package backup

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/maitred/maitred/fsm"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample(t *testing.T) []byte {
	state, err := fsm.Open(filepath.Join(t.TempDir(), "state.db"), nil)
	check(t, err)
	defer state.Close()
	_, err = state.Apply(7, fsm.EncodeEntry(time.Unix(1e9, 0), nil))
	check(t, err)
	snapshot, err := state.Snapshot()
	check(t, err)
	b := Backup{Header{Cluster: "c", Node: "n1", Taken: time.Unix(1e9, 0).UTC(), Index: 7, StateBytes: 1}, snapshot}
	defer b.Close()
	var file bytes.Buffer
	check(t, b.Stream(&file))
	return file.Bytes()
}

func writing(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

func names(t *testing.T, dir string) (names []string) {
	files, err := os.ReadDir(dir)
	check(t, err)
	for _, file := range files {
		names = append(names, file.Name())
	}
	return names
}

func TestTheFormatIsFixed(t *testing.T) {
	const want = "maitred backup 1\n" +
		`{"cluster":"c","node":"n1","taken":"2001-09-09T01:46:40Z","index":7,"state_bytes":1}` + "\n\x28\xb5\x2f\xfd"
	if got := sample(t); !bytes.HasPrefix(got, []byte(want)) {
		t.Errorf("a backup begins %q", got[:len(want)])
	}
}

func TestEveryFlipAndEveryCutIsRefused(t *testing.T) {
	whole, dir := sample(t), t.TempDir()
	path, state := filepath.Join(dir, "backup"), filepath.Join(dir, "state.db")
	for at := range whole {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 1 << (at % 8)
		for _, damaged := range [][]byte{flipped, whole[:at]} {
			check(t, os.WriteFile(path, damaged, 0o600))
			if _, err := Extract(path, state); err == nil {
				t.Fatalf("damage at byte %d went unnoticed", at)
			}
		}
	}
	check(t, os.WriteFile(path, whole, 0o600))
	info, err := Extract(path, state)
	check(t, err)
	if applied, err := fsm.Check(state); applied != 7 || info.Index != 7 || err != nil {
		t.Errorf("got index %d and %+v, %v", applied, info, err)
	}
}

func TestARotationKeepsTheNewestWholeBackupsAndOthersFiles(t *testing.T) {
	whole := sample(t)
	rotation := Rotation{Dir: t.TempDir(), Node: "n1", Keep: 2}
	for _, name := range []string{"n1.notes", "n2.20000101T000000.000Z.backup", "n1.20000101T000000.000Z.backup.1.partial"} {
		check(t, os.WriteFile(filepath.Join(rotation.Dir, name), nil, 0o600))
	}
	day := func(d int) time.Time { return time.Date(2027, 1, d, 0, 0, 0, 0, time.UTC) }
	for d := 1; d <= 3; d++ {
		_, err := rotation.Add(day(d), writing(whole))
		check(t, err)
	}
	for _, failing := range []func(io.Writer) error{writing(whole[:len(whole)-1]), func(io.Writer) error { return errors.New("cut") }} {
		if _, err := rotation.Add(day(4), failing); err == nil {
			t.Error("a broken backup was saved")
		}
	}
	want := []string{"n1.20270102T000000.000Z.backup", "n1.20270103T000000.000Z.backup", "n1.notes", "n2.20000101T000000.000Z.backup"}
	if got := names(t, rotation.Dir); !slices.Equal(got, want) {
		t.Errorf("the directory holds %q", got)
	}
	// A crash left this, and it may hold a guest who has been erased since.
	check(t, os.WriteFile(filepath.Join(rotation.Dir, "n1.20270104T000000.000Z.backup.1.partial"), nil, 0o600))
	newest, err := rotation.Open()
	if got := names(t, rotation.Dir); !newest.Equal(day(3)) || err != nil || !slices.Equal(got, want) {
		t.Errorf("the newest of %q is of %v, %v", got, newest, err)
	}
}
