package systemtest

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/standin"
)

func TestARestoredClusterSendsNothingUntilItIsResumed(t *testing.T) {
	providers, err := standin.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer providers.Close()
	config := devcluster.Config{Nodes: 1, Env: providers.Env("http://127.0.0.1")}
	s := open(t, config)
	outboxOf := func(s *site) wire.Outbox {
		outbox, err := s.Nodes[0].Client.Outbox(t.Context())
		s.check(err)
		return outbox
	}
	s.until("texts are on", func() error {
		if outbox := outboxOf(s); !outbox.Channels[0].On {
			return fmt.Errorf("%+v", outbox)
		}
		return nil
	})
	file := filepath.Join(t.TempDir(), "friday.backup")
	s.run("cluster", "backup", file)
	s.Close()

	fresh := layOut(t, config)
	fresh.run("restore", file, "--dir", fresh.Nodes[0].Dir)
	fresh.check(fresh.Start(t.Context()))
	asked := booking(1000)
	asked.Guest.Phone = "+12025550143"
	_, err = fresh.Nodes[0].Client.Book(t.Context(), asked)
	fresh.check(err)
	fresh.check(fresh.Nodes[0].Restart(t.Context()))
	if outbox := outboxOf(fresh); !outbox.Paused || outbox.Channels[0].Waiting != 1 || len(providers.Messages()) > 0 {
		t.Fatalf("the outbox is %+v, and sent %+v", outbox, providers.Messages())
	}
	if paused := fresh.metric(fresh.Nodes[0], "maitred_outbox_paused"); paused != 1 {
		t.Errorf("maitred_outbox_paused is %v", paused)
	}
	fresh.check(fresh.Nodes[0].Client.ResumeOutbox(t.Context()))
	fresh.until("the confirmation", func() error {
		if sent := providers.Messages(); len(sent) != 1 {
			return fmt.Errorf("%+v", sent)
		}
		return nil
	})
}
