package raftnode

// This file decides what happens when a recovered cluster and the one that it came from meet.
// The recovery may have been a mistake, so the old cluster's members give up only when they
// can never form a majority again. If they do form one, the recovered node is the one to stop.

import (
	"fmt"
	"slices"

	"github.com/hashicorp/raft"
)

// inWorkingCluster reports whether the node is up to date with a leader, which therefore has a majority.
func (r report) inWorkingCluster() bool { return r.Leader.ID != "" && r.Unready == "" }

// recoveredByMistake returns a *Refusal if this node is alone in a recovered cluster, and the
// other node shows that the old cluster still takes bookings. Both would sell the same tables.
func (n *Node) recoveredByMistake(theirs report) error {
	who := n.disk.identity.Load()
	if who.Supersedes == "" || theirs.Cluster != who.Supersedes || !theirs.inWorkingCluster() {
		return nil
	}
	if len(who.Founders) != 1 || n.hasOtherMembers() {
		n.warnOfTwoClusters(theirs)
		return nil
	}
	return refuse("this node was recovered as a cluster of one, but its old cluster is working, led by %s. "+
		"It stops, so that the two do not sell the same tables. If the recovery was a mistake, move %s aside, since "+
		"any booking made here is only there; run `maitred cluster remove %s`; and start on an empty directory with "+
		"--join %s. If the old nodes should have stayed down, stop them and start this one again",
		nameOf(theirs.Leader.ID), n.config.Dir, who.Name, theirs.Leader.Address)
}

// hasOtherMembers also works before Raft has started.
func (n *Node) hasOtherMembers() bool {
	if n.raft.Load() != nil {
		return len(n.members()) > 1
	}
	members, _ := n.disk.storedMembers() // A log that cannot be read stops the node by itself.
	return len(members) > 1
}

func (n *Node) warnOfTwoClusters(theirs report) {
	if !n.metOldCluster.Swap(true) {
		n.log.Error("the cluster that this one was recovered from is working too, "+
			"so the two can sell the same tables: stop one of them", "address", theirs.Address)
	}
}

// checkOldCluster runs before a recovered node takes its first write.
func (n *Node) checkOldCluster() error {
	if n.disk.identity.Load().Supersedes == "" {
		return nil
	}
	answers, _ := each(n.flaggedAddresses(), func(at raft.Server) (report, error) { return n.hello(n.running, at) })
	for _, theirs := range answers {
		if err := n.recoveredByMistake(theirs); err != nil {
			return err
		}
	}
	return nil
}

// leftBehind says why this node waits, given the addresses at which nodes of a cluster that was recovered
// from its own have answered. The error is a *Refusal if they have taken the place of too many voters.
func (n *Node) leftBehind(members []raft.Server, recovered []raft.ServerAddress) error {
	if len(recovered) == 0 {
		return nil
	}
	mayReturn := func(id raft.ServerID) bool {
		member, _ := find(members, id)
		return !slices.Contains(recovered, member.Address)
	}
	if len(members) > 0 && !majority(members, mayReturn) {
		return expelled(n.config.ID, "the cluster was recovered without this node, and too few of its voters are left")
	}
	return fmt.Errorf("the node at %s was recovered without this node, as a new cluster. If that was a mistake, "+
		"start the other members, and this cluster carries on. If it was meant, stop this node and "+
		"join it to the new cluster", recovered[0])
}
