package raftnode

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hashicorp/raft"
)

// Status is the cluster as one node sees it.
type Status struct {
	Cluster, Node string
	// Leader is empty when this node knows of none.
	Leader string
	Term   uint64
	// Version is the command version in use.
	Version uint64
	Members []Member
	// Verified is the newest comparison that any member reports, or nil.
	Verified *Verified
}

// Member is one node in a Status. If it is not Reachable, the fields after that
// one are from its last report, if there was any.
type Member struct {
	ID, Address string
	Voter       bool
	// SafeToStop means that a majority of the voters is ready without it.
	SafeToStop bool
	Reachable  bool

	// Unready says why the node is not ready, and is empty if it is.
	Unready string
	// Replica is a node that has asked never to vote.
	Replica bool
	Applied uint64
	// Lag is the number of entries by which it trails the node that has applied the most.
	Lag       uint64
	Staleness time.Duration
	// ClockSkew is how far its clock is ahead of the reporting node's.
	ClockSkew time.Duration
	Release   string
	ZoneRules string
	// Knows is the newest command version of its build.
	Knows uint64
	Disk  DiskUse
}

// Status asks every member for its state. It needs no quorum, and waits at most
// a second for nodes that do not answer.
func (n *Node) Status(ctx context.Context) Status {
	reports, members, l := n.survey(ctx), n.members(), n.leader.Load()
	status := Status{
		Cluster: n.disk.identity.Load().Cluster, Node: n.config.ID,
		Leader: nameOf(l.ID), Term: l.term, Version: n.state.Version(),
	}
	var highest uint64
	for _, r := range reports {
		highest = max(highest, r.Applied)
	}
	for _, m := range members {
		r, reachable := reports[m.ID]
		if !reachable {
			r, _ = n.roster.recent(m.ID)
			r.Unready, r.Stale = "this node does not answer", 0
			if err := r.outdated(); err != nil && r.ID != "" {
				r.Unready = err.Error()
			}
		}
		if r.Verified != nil && (status.Verified == nil || r.Verified.At.After(status.Verified.At)) {
			status.Verified = r.Verified
		}
		member := Member{
			ID: nameOf(m.ID), Address: string(m.Address), Voter: m.Suffrage == raft.Voter, Reachable: reachable,
			Unready: r.Unready, Replica: r.Replica, Applied: r.Applied, Lag: highest - min(r.Applied, highest),
			Staleness: r.Stale, Release: r.Release, ZoneRules: r.ZoneRules, Knows: r.Knows, Disk: r.Disk,
		}
		member.SafeToStop = !member.Voter || majority(members, func(id raft.ServerID) bool {
			other, up := reports[id]
			return id != m.ID && up && other.Unready == ""
		})
		if skew, known := n.roster.skew(m.ID, n.config.Clock()); known && m.ID != n.id {
			member.ClockSkew = skew
		}
		status.Members = append(status.Members, member)
	}
	slices.SortFunc(status.Members, func(a, b Member) int { return cmp.Compare(a.ID, b.ID) })
	return status
}

// ZoneRulesAgree reports whether every other member is up, and has this version of the time zone rules.
func (n *Node) ZoneRulesAgree(version string) bool {
	return !slices.ContainsFunc(n.members(), func(m raft.Server) bool {
		last, up := n.roster.recent(m.ID)
		return m.ID != n.id && (!up || last.ZoneRules != version)
	})
}
