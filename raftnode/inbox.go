package raftnode

import "github.com/hashicorp/raft"

// inbox passes the peers' calls to Raft's main loop, the only place where the
// term may change.
type inbox struct {
	node *Node
	rpcs chan raft.RPC
}

func newInbox(n *Node) *inbox {
	// The buffer of one lets a heartbeat be queued while the main loop is busy.
	return &inbox{node: n, rpcs: make(chan raft.RPC, 1)}
}

func (b *inbox) relay(from <-chan raft.RPC) {
	for {
		select {
		case rpc := <-from:
			// An answer could claim entries that this node is still writing from its time as leader.
			if b.node.disk.log.settle() != nil {
				return
			}
			if request, ok := rpc.Command.(*raft.AppendEntriesRequest); ok {
				trimRequest(request, b.node.disk.label.Load().Index)
			}
			b.deliver(rpc)
		case <-b.node.running.Done():
			return
		}
	}
}

func (b *inbox) deliver(rpc raft.RPC) {
	select {
	case b.rpcs <- rpc:
	case <-b.node.running.Done():
	}
}

// trimRequest works round two defects of Raft on a follower whose snapshot ends at the index snapshot.
//
// Raft commits up to the end of the follower's own log, which may continue with an older
// leader's entries. So the commit index is lowered to the request's last entry.
//
// Raft also looks in the log for entries that only the snapshot still covers. It then refuses
// the request, and the leader sends snapshots without end. So those entries are dropped from
// the request: they are committed, and therefore match any leader's.
func trimRequest(request *raft.AppendEntriesRequest, snapshot uint64) {
	count := uint64(len(request.Entries))
	request.LeaderCommitIndex = min(request.LeaderCommitIndex, request.PrevLogEntry+count)
	if request.PrevLogEntry <= snapshot {
		request.Entries = request.Entries[min(snapshot-request.PrevLogEntry, count):]
		request.PrevLogEntry, request.PrevLogTerm = 0, 0
	}
}

// heartbeat answers for the current term without waiting for the main loop, so
// that a slow write on the followers' disks does not unseat their leader. No
// read or commit depends on a heartbeat's answer.
func (b *inbox) heartbeat(rpc raft.RPC) {
	term := rpc.Command.(*raft.AppendEntriesRequest).Term
	if r := b.node.raft.Load(); r == nil || r.CurrentTerm() != term {
		b.deliver(rpc)
		return
	}
	rpc.Respond(&raft.AppendEntriesResponse{Term: term, Success: true}, nil)
	rpc.RespChan = make(chan raft.RPCResponse, 1)
	select {
	case b.rpcs <- rpc:
	default:
	}
}
