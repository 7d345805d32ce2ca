package faults

import (
	"context"
	"fmt"
	"slices"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
)

// replaceMember grows the cluster to four and shrinks it again. Half of the
// time, some node is killed while the new one joins.
func (t *trial) replaceMember(ctx context.Context) error {
	leaving, err := t.victim(ctx)
	if err != nil {
		return err
	}
	joining, err := t.join(t.others(leaving)[0])
	if err != nil {
		return err
	}
	if t.rng.IntN(2) == 0 {
		t.wait(ctx, 0, 500)
		if err := t.bounceAnyone(); err != nil {
			return err
		}
	}
	if err := t.awaitVote(ctx, joining); err != nil {
		return err
	}
	return t.remove(ctx, leaving)
}

func (t *trial) join(through *member) (*member, error) {
	node, err := t.cluster.Add(through.Node)
	if err != nil {
		return nil, err
	}
	m, err := t.enlist(node)
	if err != nil {
		return nil, err
	}
	return m, m.Start()
}

func (t *trial) awaitVote(ctx context.Context, m *member) error {
	if err := m.WaitReady(ctx); err != nil {
		return err
	}
	return devcluster.Until(ctx, m.ID+" to get its vote", func() error {
		status, err := m.reader.ClusterStatus(ctx)
		if err == nil && !slices.ContainsFunc(status.Nodes, func(n wire.Node) bool { return n.ID == m.ID && n.Voter }) {
			return fmt.Errorf("%s is not a voter", m.ID)
		}
		return err
	})
}

// remove takes a member out of the cluster, which may refuse until the others can all be reached.
func (t *trial) remove(ctx context.Context, m *member) error {
	admin := t.clientOf(t.others(m))
	defer admin.Close()
	err := devcluster.Until(ctx, "the removal of "+m.ID, func() error {
		if err := admin.RemoveNode(ctx, m.ID); !client.Refused(err, wire.CodeNotFound) {
			return err
		}
		return nil // An earlier attempt removed it.
	})
	if err != nil {
		return err
	}
	t.members.Store(new(t.others(m)))
	m.close()
	return nil
}
