package service

import (
	"context"
	"errors"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/raftnode"
	"github.com/maitred/maitred/raftnode/backup"
)

// ClusterStatus returns the cluster as this node sees it, quorum or not.
func (s *Service) ClusterStatus() wire.Cluster {
	status := s.node.Status(context.Background())
	cluster := wire.Cluster{ID: status.Cluster, Node: status.Node, Leader: status.Leader, Term: status.Term, CommandVersion: status.Version}
	if last := status.Verified; last != nil {
		cluster.LastVerification = &wire.LastVerification{At: inUTC(last.At.Unix()), Index: last.Index, Result: last.Result}
	}
	for _, m := range status.Members {
		cluster.Nodes = append(cluster.Nodes, wire.Node{
			ID: m.ID, Address: m.Address, Role: roleOf(m, status.Leader), Voter: m.Voter,
			Reachable: m.Reachable, Ready: m.Unready == "", Trouble: m.Unready, SafeToStop: m.SafeToStop,
			AppliedIndex: m.Applied, Lag: m.Lag, StalenessMs: m.Staleness.Milliseconds(), ClockSkewMs: m.ClockSkew.Milliseconds(),
			Release: m.Release, CommandVersion: m.Knows, Disk: wire.Disk(m.Disk),
		})
	}
	return cluster
}

func roleOf(m raftnode.Member, leader string) wire.Role {
	switch {
	case m.ID == leader:
		return wire.RoleLeader
	case m.Voter:
		return wire.RoleFollower
	case m.Replica:
		return wire.RoleReplica
	}
	return wire.RoleLearner
}

// RemoveNode takes a member out of the cluster.
func (s *Service) RemoveNode(id string) error {
	return clusterRefusal(s.node.Remove(context.Background(), id))
}

// Verify compares the replicas, and has each recount its counters.
func (s *Service) Verify() (wire.Verification, error) {
	verdict, err := s.node.Verify(context.Background())
	verification := wire.Verification{OK: verdict.OK, Index: verdict.Index}
	for _, finding := range verdict.Replicas {
		verification.Nodes = append(verification.Nodes, wire.VerifiedNode(finding))
	}
	return verification, clusterRefusal(err)
}

// Backup returns this node's state for the caller to stream and close.
func (s *Service) Backup(call *Call, stale bool) (*backup.Backup, error) {
	b, err := s.node.Backup(stale)
	if err == nil {
		call.Index = b.Index
	}
	return b, clusterRefusal(err)
}

// clusterRefusal words a node's error for an operator. None holds anything of a guest's.
func clusterRefusal(err error) error {
	if refused, final := errors.AsType[*raftnode.Refusal](err); final {
		return refusal.New(refused.Code, "%s", refused.Message)
	} else if err != nil {
		return refusal.New(refusal.Unavailable, "%v", err)
	}
	return nil
}
