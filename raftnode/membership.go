package raftnode

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// MaxMembers bounds a cluster, read replicas included.
const MaxMembers = 32

// enrollment is a node's request to be listed as a member, at its present address and perhaps with a vote.
type enrollment struct {
	ID       raft.ServerID `json:"id"`
	Address  string        `json:"address"`
	Knows    uint64        `json:"knows"`
	Admitted bool          `json:"admitted"`
	Vote     bool          `json:"vote"`
}

// changeMembers runs change after a barrier, so that a deposed leader cannot refuse
// a node because of an outdated list of members.
func (n *Node) changeMembers(change func(r *raft.Raft, members []raft.Server) error) (nothing, error) {
	n.changing.Lock()
	defer n.changing.Unlock()
	if _, err := n.proposer.barrier(); err != nil {
		return nothing{}, err
	}
	return nothing{}, change(n.raft.Load(), n.members())
}

func (n *Node) answerEnroll(ctx context.Context, e enrollment) (nothing, error) {
	return n.changeMembers(func(r *raft.Raft, members []raft.Server) error {
		if err := n.checkEnrollment(e, members); err != nil {
			return err
		}
		address := raft.ServerAddress(e.Address)
		current, listed := find(members, e.ID)
		votes := listed && current.Suffrage == raft.Voter
		if current.Address == address && (votes || !e.Vote) {
			return nil
		}
		if _, err := n.hello(ctx, raft.Server{ID: e.ID, Address: address}); err != nil {
			return errors.Join(errors.New("the leader cannot reach this node at its --raft address"), err)
		}
		n.log.Info("listing a member", "member", nameOf(e.ID), "address", address, "voter", votes || e.Vote)
		if e.Vote {
			return await(ctx, r.AddVoter(e.ID, address, 0, queueTimeout))
		}
		return await(ctx, r.AddNonvoter(e.ID, address, 0, queueTimeout)) // A voter keeps its vote.
	})
}

func (n *Node) checkEnrollment(e enrollment, members []raft.Server) error {
	name := nameOf(e.ID)
	namesake, listed := findName(members, name)
	switch {
	case e.Admitted && namesake.ID != e.ID:
		return expelled(name, name+" was removed from the cluster")
	case listed && namesake.ID != e.ID:
		return wiped(name)
	case e.Knows < n.state.Version():
		return refuse("the cluster uses command version %d and this build knows only %d: "+
			"install a newer release", n.state.Version(), e.Knows)
	case !listed && len(members) >= MaxMembers:
		return refuse("the cluster already has %d members, which is the limit", MaxMembers)
	}
	for _, m := range members {
		if !listed && string(m.Address) == e.Address {
			return refuse("%s is the address of %s: run `maitred cluster remove %[2]s` first, or use another",
				e.Address, nameOf(m.ID))
		}
	}
	return nil
}

// Remove takes a member out of the cluster, from any node. The member exits
// when it learns of that. A *Refusal is final; any other error is worth a retry.
func (n *Node) Remove(ctx context.Context, name string) error {
	if err := n.CatchUp(time.Now().Add(proposalTimeout)); err != nil {
		return fmt.Errorf("%w: a change of members needs a majority of the voters to be up", err)
	}
	leaving, listed := findName(n.members(), name)
	if !listed {
		return &Refusal{Answer: reason.NoSuchNode(name)}
	}
	return n.retryOnLeader(ctx, callRemove, leaving.ID, new(nothing))
}

func (n *Node) answerRemove(ctx context.Context, id raft.ServerID) (nothing, error) {
	return n.changeMembers(func(r *raft.Raft, members []raft.Server) error {
		if _, listed := find(members, id); !listed {
			return nil // An earlier attempt did it.
		}
		name := nameOf(id)
		rest := slices.DeleteFunc(slices.Clone(members), func(m raft.Server) bool { return m.ID == id })
		if !majority(rest, answered(n.survey(ctx))) {
			return &Refusal{Answer: reason.WouldLoseQuorum(name)}
		}
		if id == n.id {
			n.yielding.Store(true)
			return ErrNotLeader // The caller asks the next leader.
		}
		n.log.Info("removing a member", "member", name)
		return await(ctx, r.RemoveServer(id, 0, queueTimeout))
	})
}

// raiseVersion switches on the commands that every member's build knows.
func (n *Node) raiseVersion(reports map[raft.ServerID]report) {
	if !n.changing.TryLock() { // A node with an older build may be joining right now.
		return
	}
	defer n.changing.Unlock()
	common := uint64(fsm.Version)
	for _, m := range n.members() {
		common = min(common, reports[m.ID].Knows) // Zero for one that is down.
	}
	if common <= n.state.Version() {
		return
	}
	if _, err := n.Propose(&fsm.Command{Upgrade: common}); err == nil {
		n.log.Info("every member knows a newer command version, which is now in use", "version", common)
	}
}
