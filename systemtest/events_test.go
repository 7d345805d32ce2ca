package systemtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
)

func (s *site) events(n *devcluster.Node, after uint64) (events []wire.Event, err error) {
	for event, err := range n.Client.Events(s.t.Context(), client.EventQuery{After: &after}) {
		if err != nil {
			return nil, err
		}
		events = append(events, event)
	}
	return events, nil
}

func TestARestoredClusterRefusesLostCursorsAndHoldsItsSinks(t *testing.T) {
	var delivered atomic.Int64
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { delivered.Add(1) }))
	defer hook.Close()
	env := []string{"MAITRED_WEBHOOK_NETWORKS=127.0.0.1/32"}
	s := open(t, devcluster.Config{Nodes: 1})
	s.check(s.client.PutWebhook(t.Context(), "crm", wire.Webhook{URL: hook.URL, Secret: "whsec_" + strings.Repeat("A", 32)}))
	file := filepath.Join(t.TempDir(), "friday.backup")
	s.run("cluster", "backup", file)
	const lastInBackup, lost, made = 6, 2, 4
	s.bookSome(lost)
	s.Close()

	fresh := layOut(t, devcluster.Config{Env: env})
	for _, n := range fresh.Nodes {
		fresh.run("restore", file, "--dir", n.Dir)
	}
	fresh.check(fresh.Start(t.Context()))
	fresh.bookSome(made)
	want, err := fresh.events(fresh.Nodes[0], lastInBackup)
	for _, n := range fresh.Nodes {
		if got, _ := fresh.events(n, lastInBackup); err != nil || len(got) != made || !reflect.DeepEqual(got, want) {
			t.Errorf("after the backup's last event, %s has %+v: %v", n.ID, got, err)
		}
		if _, err := fresh.events(n, lastInBackup+lost); !client.Refused(err, wire.CodeCursorGone) {
			t.Errorf("%s answered a lost cursor with %v", n.ID, err)
		}
	}
	fresh.run("cluster", "verify").says("identical")
	if sinks, err := fresh.client.Sinks(t.Context()); err != nil || !sinks.Paused || delivered.Load() > 0 {
		t.Fatalf("the sinks are %+v, and delivered %d: %v", sinks, delivered.Load(), err)
	}
	fresh.check(fresh.client.ResumeOutbox(t.Context()))
	fresh.until("the new events", func() error {
		if sinks, err := fresh.client.Sinks(t.Context()); err != nil || sinks.Items[0].After != sinks.Last || delivered.Load() < made {
			return fmt.Errorf("the sinks are %+v, and delivered %d: %v", sinks, delivered.Load(), err)
		}
		return nil
	})
	fresh.check(fresh.client.RemoveSink(t.Context(), "crm"))
}
