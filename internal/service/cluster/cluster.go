// Package cluster has the operators' use cases: members, verification, backups and the outbox.
package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/raftnode"
	"github.com/maitred/maitred/raftnode/backup"
)

// State is the cluster as the API gives it, and when it was last verified.
type State struct {
	wire.Cluster
	VerifiedAt time.Time
}

// Status returns the cluster as this node sees it, quorum or not.
func Status(call *service.Call) State {
	status := call.Node.Status(context.Background())
	cluster := State{Cluster: wire.Cluster{
		ID: status.Cluster, Node: status.Node, Leader: status.Leader, Term: status.Term, CommandVersion: status.Version,
	}}
	if last := status.Verified; last != nil {
		cluster.VerifiedAt = last.At.UTC()
		cluster.LastVerification = &wire.LastVerification{
			At: service.InUTC(last.At.Unix()), Index: last.Index, Result: last.Result,
		}
	}
	for _, m := range status.Members {
		cluster.Nodes = append(cluster.Nodes, wire.Node{
			ID: m.ID, Address: m.Address, Role: roleOf(m, status.Leader), Voter: m.Voter,
			Reachable: m.Reachable, Ready: m.Unready == "", Trouble: m.Unready, SafeToStop: m.SafeToStop,
			AppliedIndex: m.Applied, Lag: m.Lag,
			StalenessMs: m.Staleness.Milliseconds(), ClockSkewMs: m.ClockSkew.Milliseconds(),
			Release: m.Release, ZoneRules: m.ZoneRules, CommandVersion: m.Knows, Disk: wire.Disk(m.Disk),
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
func RemoveNode(call *service.Call, id string) error {
	return clusterRefusal(call.Node.Remove(context.Background(), id))
}

// Verify compares the replicas, and has each recount its counters.
func Verify(call *service.Call) (wire.Verification, error) {
	verdict, err := call.Node.Verify(context.Background())
	verification := wire.Verification{OK: verdict.OK, Index: verdict.Index}
	for _, finding := range verdict.Replicas {
		verification.Nodes = append(verification.Nodes, wire.VerifiedNode(finding))
	}
	return verification, clusterRefusal(err)
}

// Backup returns this node's state for the caller to stream and close.
func Backup(call *service.Call, stale bool) (*backup.Backup, error) {
	b, err := call.Node.Backup(stale)
	if err == nil {
		call.Index = b.Index
	}
	return b, clusterRefusal(err)
}

// clusterRefusal turns a node's error into a refusal for an operator. No such error holds a guest's details.
func clusterRefusal(err error) error {
	if err == nil {
		return nil
	}
	if refused, final := errors.AsType[*raftnode.Refusal](err); final && refused.Answer != nil {
		return refused.Answer
	}
	return reason.NodeUnavailable(err.Error())
}
