package raftnode

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/fsm"
)

// maintainMembership asks the leader to list this node as a member, at its present
// address, and with a vote once it has caught up. It returns a *Refusal if the
// node can no longer be a member.
func (n *Node) maintainMembership() error {
	reports, members, leader := n.survey(n.running), n.members(), n.leader.Load().Server
	if n.IsLeader() {
		n.raiseVersion(reports)
	}
	if leader.ID == "" || len(reports) < len(members) || len(members) == 1 {
		seen, err := n.probeAddresses(members, reports)
		if _, refused := errors.AsType[*Refusal](err); refused {
			return err
		}
		if leader.ID == "" {
			leader = newestLeader(seen)
		}
		if leader.ID == "" {
			return errors.Join(errors.New("no leader is known"), err)
		}
	}
	me, listed := find(members, n.id)
	if listed && !n.disk.identity.Load().Admitted && n.caughtUp.Load() {
		if err := n.disk.amend(func(who *identity) { who.Admitted = true }); err != nil {
			return err
		}
	}
	wantsVote := !n.config.Replica && (!listed || me.Suffrage != raft.Voter)
	if n.Ready() == nil && string(me.Address) == n.config.Address && !wantsVote && n.disk.identity.Load().Admitted {
		return nil
	}
	return n.enroll(leader, wantsVote)
}

// enroll returns ErrBehind if there is more to ask for once the node has caught up.
func (n *Node) enroll(leader raft.Server, wantsVote bool) error {
	admitted := n.disk.identity.Load().Admitted
	request := enrollment{
		ID: n.id, Address: n.config.Address, Knows: fsm.Version, Admitted: admitted,
		Vote: wantsVote && admitted && n.CatchUp(time.Now().Add(surveyInterval)) == nil,
	}
	ctx, cancel := context.WithTimeout(n.running, readIndexTimeout)
	defer cancel()
	if err := n.call(ctx, leader, callEnroll, request, new(nothing)); err != nil {
		return err
	}
	if !admitted || wantsVote && !request.Vote {
		return ErrBehind
	}
	return nil
}

// probeAddresses says hello to whichever nodes are at the addresses in the flags and at
// those of members that did not answer. That finds members that have moved. It returns
// the reports from this node's own cluster, or a *Refusal if the other reports show that
// this node's directory belongs to a different or superseded cluster.
func (n *Node) probeAddresses(members []raft.Server, reports map[raft.ServerID]report) ([]report, error) {
	seeds := n.flaggedAddresses()
	flagged := len(seeds)
	for _, m := range members {
		if seed := (raft.Server{Address: m.Address}); !answered(reports)(m.ID) && !slices.Contains(seeds, seed) {
			seeds = append(seeds, seed)
		}
	}
	answers, errs := each(seeds, func(at raft.Server) (report, error) { return n.hello(n.running, at) })
	who, ours, strangers := n.disk.identity.Load(), slices.Collect(maps.Values(reports)), 0
	var recovered []raft.ServerAddress
	for i, theirs := range answers {
		if err := n.recoveredByMistake(theirs); err != nil {
			return nil, err
		}
		switch {
		case errs[i] != nil:
		case theirs.Cluster == who.Cluster:
			ours = append(ours, theirs)
		case theirs.Supersedes == who.Cluster:
			recovered = append(recovered, seeds[i].Address)
		case i < flagged && theirs.Cluster != "" && theirs.Cluster != who.Supersedes && !theirs.replaces(n.report()):
			strangers++
		}
	}
	if strangers > 0 && strangers == flagged && len(reports) <= 1 {
		return nil, refuse("%s belongs to another cluster than the nodes that --peers or --join names: "+
			"correct the flags, or --join from an empty directory", n.config.Dir)
	}
	return ours, errors.Join(n.leftBehind(members, recovered), errors.Join(errs...))
}

// flaggedAddresses returns the other nodes' addresses in --peers or --join.
func (n *Node) flaggedAddresses() (servers []raft.Server) {
	for _, address := range append(slices.Collect(maps.Values(n.config.Peers)), n.config.Join) {
		if address != "" && address != n.config.Address {
			servers = append(servers, raft.Server{Address: raft.ServerAddress(address)})
		}
	}
	return servers
}

func newestLeader(reports []report) (leader raft.Server) {
	var term uint64
	for _, r := range reports {
		if r.Leader.ID != "" && r.Term >= term {
			leader, term = r.Leader, r.Term
		}
	}
	return leader
}

func answered(reports map[raft.ServerID]report) func(raft.ServerID) bool {
	return func(id raft.ServerID) bool {
		_, ok := reports[id]
		return ok
	}
}
