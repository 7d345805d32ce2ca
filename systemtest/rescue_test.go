package systemtest

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/bucket/buckettest"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/clustertest"
)

// doomed is a token and a guest that a test revokes and erases after its backup.
type doomed struct {
	token       wire.Token
	reservation string
}

func (s *site) addDoomed() doomed {
	token, err := s.client.IssueToken(s.t.Context(), wire.Grant{Role: wire.RoleOperator})
	s.check(err)
	s.bookSome(1)
	d := doomed{token, s.book.ids[len(s.book.ids)-1]}
	_, err = s.client.Cancel(s.t.Context(), d.reservation)
	s.check(err)
	return d
}

func (s *site) remove(d doomed) {
	s.check(s.client.RevokeToken(s.t.Context(), d.token.ID))
	s.check(s.client.Erase(s.t.Context(), wire.Person{ReservationID: d.reservation}))
}

func (s *site) lacks(d doomed) {
	s.t.Helper()
	r, err := s.client.Reservation(s.t.Context(), d.reservation)
	s.check(err)
	if status, _ := s.get(s.Nodes[0].URL+"/v1/me", d.token.Token); status != http.StatusUnauthorized || r.Guest.Name != "" {
		s.t.Errorf("the revoked token got %d, and the erased guest is %+v", status, r.Guest)
	}
}

func TestRestoreAppliesTheJournalBesideTheBackupAndInTheBucket(t *testing.T) {
	folder, backups := buckettest.Start(t).Folder(t, "cluster"), t.TempDir()
	first := open(t, devcluster.Config{Nodes: 1, Env: folder.Env(), Args: []string{"--backup-dir", backups}})
	beside, elsewhere := filepath.Join(backups, "friday"), filepath.Join(t.TempDir(), "friday")
	one, two := first.addDoomed(), first.addDoomed()
	first.run("cluster", "backup", beside)
	first.check(os.Link(beside, elsewhere))
	first.remove(one)
	first.check(first.Stop())

	noBucket := layOut(t, devcluster.Config{Nodes: 1})
	const applied = "Revoked again: 1 tokens and 0 sessions. Erased again: 1 reservations"
	noBucket.run("restore", beside, "--dir", t.TempDir()).says(applied)
	noBucket.run("restore", elsewhere, "--dir", t.TempDir()).says("Found no journal")
	noBucket.run("restore", elsewhere, "--dir", t.TempDir(), "--journal", backups).says(applied)
	noBucket.run("restore", beside, "--dir", t.TempDir(), "--no-journal").says("No journal was read")

	second := layOut(t, devcluster.Config{Env: folder.Env()})
	second.commandEnv = folder.Env()
	folder.Down.Store(true)
	second.refused("restore", elsewhere, "--dir", second.Nodes[0].Dir).says("bucket", "--no-journal")
	folder.Down.Store(false)
	for _, n := range second.Nodes {
		second.run("restore", elsewhere, "--dir", n.Dir).says(applied)
	}
	second.check(second.Start(t.Context()))
	second.book = first.book
	second.intact()
	second.lacks(one)
	second.remove(two)
	second.check(second.Stop())

	third := layOut(t, devcluster.Config{Nodes: 1, Env: folder.Env()})
	third.commandEnv = folder.Env()
	third.run("restore", elsewhere, "--dir", third.Nodes[0].Dir).says("2 tokens", "2 reservations")
	third.check(third.Start(t.Context()))
	third.lacks(one)
	third.lacks(two)
}

// signalAtBucket runs a command against a bucket that never answers, and signals it once it has asked.
func (s *site) signalAtBucket(signal syscall.Signal, args ...string) output {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), clustertest.Binary(s.t), args...)
	waiting, asked := context.WithCancel(s.t.Context())
	bucket := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked()
		<-r.Context().Done()
	}))
	defer bucket.Close()
	var stderr strings.Builder
	cmd.Env = append(s.Env(), "MAITRED_BUCKET_URL="+bucket.URL+"/book", "MAITRED_BUCKET_KEY=key", "MAITRED_BUCKET_SECRET=secret")
	cmd.Stderr = &stderr
	s.check(cmd.Start())
	context.AfterFunc(waiting, func() { _ = cmd.Process.Signal(signal) }) // It fails only if the command has ended.
	err := cmd.Wait()
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		s.t.Fatalf("maitred %s ended with %v", args[0], err)
	}
	return output{t: s.t, stderr: stderr.String()}
}

func TestRestoreAndRecoverHeedSignalsAndAKilledRestoreIsNeverServed(t *testing.T) {
	s := open(t, devcluster.Config{Nodes: 1})
	file, only := filepath.Join(t.TempDir(), "backup"), s.Nodes[0]
	s.run("cluster", "backup", file)
	s.check(only.Stop())
	s.signalAtBucket(syscall.SIGTERM, "recover", "--dir", only.Dir).says("interrupted", "unchanged")
	s.start(only)
	s.intact()
	s.check(only.Stop())

	s.check(os.RemoveAll(only.Dir))
	s.signalAtBucket(syscall.SIGINT, "restore", file, "--dir", only.Dir).says("interrupted")
	s.signalAtBucket(syscall.SIGKILL, "restore", file, "--dir", only.Dir)
	s.check(only.Start())
	s.exits(only, expelled, "did not finish")
	s.run("restore", file, "--dir", only.Dir)
	s.start(only)
	s.intact()
}
