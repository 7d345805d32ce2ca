package systemtest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/bucket/buckettest"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/clustertest"
)

func TestMovingHistoryToABucket(t *testing.T) {
	const bookings = 30
	folder, dir := buckettest.Start(t).Folder(t, "cluster"), t.TempDir()
	clock, backup := filepath.Join(dir, "clock"), filepath.Join(dir, "backup")
	config := devcluster.Config{Binary: clustertest.FaultsBinary(t), Env: append(folder.Env(), "MAITRED_CLOCK_FILE="+clock)}
	s := open(t, config)
	s.bookSome(bookings - 1 - len(s.book.ids))
	s.run("cluster", "backup", backup)
	s.bookSome(1)
	s.retire(clock, bookings)

	s.Close()
	s.check(os.WriteFile(clock, []byte("3000h"), 0o600))
	for _, step := range []string{"before-upload", "after-upload", "after-read-back"} {
		s.crashAt(step)
	}
	// A whole file is in the bucket by now, and the cluster still needs none of it.
	folder.Down.Store(true)
	s.check(s.Start(t.Context()))
	s.intact()
	s.Close()
	folder.Down.Store(false)
	s.crashAt("after-archive")
	s.check(s.Start(t.Context()))
	s.reports("maitred_history_bytes 0", "maitred_history_files 1")
	s.intact()
	const count = "select count(distinct filename), count(*), count(distinct id) from 'history/*.parquet'"
	if got := folder.Query(count); got != fmt.Sprintf("1|%d|%d", bookings, bookings) {
		t.Errorf("DuckDB counts %s files, rows and IDs", got)
	}

	// A restored copy numbers its blocks as the original did, and they hold something else.
	otherClock := filepath.Join(dir, "other clock")
	config.Nodes, config.Env = 1, append(folder.Env(), "MAITRED_CLOCK_FILE="+otherClock)
	restored := layOut(t, config)
	restored.run("restore", backup, "--dir", restored.Nodes[0].Dir)
	restored.check(restored.Start(t.Context()))
	restored.book.ids = slices.Clone(s.book.ids[:bookings-1])
	restored.bookSome(1)
	restored.retire(otherClock, bookings)
	s.check(os.WriteFile(otherClock, []byte("3000h"), 0o600))
	restored.reports("maitred_history_files 1")
	if got := folder.Query(count); got != fmt.Sprintf("2|%d|%d", 2*bookings, bookings+1) {
		t.Errorf("DuckDB counts %s files, rows and IDs", got)
	}
	restored.intact()
	s.Close() // That empties its caches.
	s.check(s.Start(t.Context()))
	s.intact()
	s.exportsAll(dir)
}

// retire moves the clock past every booking, and then on until they are in blocks.
func (s *site) retire(clock string, count int) {
	s.check(os.WriteFile(clock, []byte("720h"), 0o600))
	s.until("the bookings to end", func() error {
		for r, err := range s.client.Reservations(s.t.Context(), client.ReservationFilter{}) {
			if err != nil || r.Status != wire.StatusCompleted {
				return errors.Join(errors.New("one has not"), err)
			}
		}
		return nil
	})
	s.check(os.WriteFile(clock, []byte("1200h"), 0o600))
	s.reports(fmt.Sprint("maitred_history_reservations ", count), "maitred_history_files 0")
}

// reports waits until every node has some lines among its metrics.
func (s *site) reports(lines ...string) {
	s.t.Helper()
	for _, n := range s.Nodes {
		s.until(fmt.Sprint(n.ID, " to report ", lines), func() error {
			_, metrics := s.get(n.URL+"/metrics", s.Token)
			if slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(metrics, "\n"+line+"\n") }) {
				return errors.New("it does not")
			}
			return nil
		})
	}
}

// crashAt runs the cluster until its leader dies at a step, and then kills the rest.
func (s *site) crashAt(step string) {
	s.t.Helper()
	for _, n := range s.Nodes {
		s.check(n.Start("MAITRED_CRASH_AT=" + step))
	}
	s.until("a crash at "+step, func() error {
		if slices.ContainsFunc(s.Nodes, func(n *devcluster.Node) bool { return s.logged(n, "crashing at "+step) == nil }) {
			return nil
		}
		return errors.New("there was none")
	})
	s.Close()
}

// exportsAll exports a book that is all in the bucket.
func (s *site) exportsAll(dir string) {
	for _, name := range []string{"all.csv", "all.parquet"} {
		s.run("export", filepath.Join(dir, name)).says(fmt.Sprint("Wrote ", len(s.book.ids), " reservations"))
		got := buckettest.DuckDB(s.t, dir, "select id from '"+name+"' where guest_name = 'Ana' and status = 'completed' and party = 4")
		if got != strings.Join(s.book.ids, "\n") {
			s.t.Errorf("%s has\n%s", name, got)
		}
	}
	s.run("export", "-", "--restaurant", "luigis", "--status", "completed", "--from", "2020-01-01").says(s.book.ids...)
	s.run("export", filepath.Join(dir, "none.csv"), "--to", "2020-01-01").says("Wrote 0")
	s.refused("export", filepath.Join(dir, "all.xlsx")).says("--format")
	s.refused("export", filepath.Join(dir, "all.csv"), "--hotel", "nowhere").says("nothing was written", "no hotel")
	if got := buckettest.DuckDB(s.t, dir, "select count(*) from 'all.csv'"); got != fmt.Sprint(len(s.book.ids)) {
		s.t.Errorf("after an export that failed, the older one has %s rows", got)
	}
}
