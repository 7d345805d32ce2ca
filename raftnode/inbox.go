package raftnode

import "github.com/hashicorp/raft"

// inbox passes the peers' calls to Raft's main loop, the only place where the
// term may change.
type inbox struct {
	node *Node
	rpcs chan raft.RPC
}

func newInbox(n *Node) *inbox {
	// The one place lets a heartbeat wait for a main loop that is busy.
	return &inbox{node: n, rpcs: make(chan raft.RPC, 1)}
}

func (b *inbox) relay(from <-chan raft.RPC) {
	for {
		select {
		case rpc := <-from:
			// An answer may vouch for entries that this node stored as leader.
			if b.node.disk.log.settle() != nil {
				return
			}
			if request, ok := rpc.Command.(*raft.AppendEntriesRequest); ok {
				confine(request, b.node.disk.label.Load().Index)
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

// confine makes a request safe for a follower whose snapshot ends at snapshot.
//
// Raft commits up to the end of the follower's own log, which may go on into
// entries of an older leader, so the commit index stops where the request does.
// And Raft looks in the log for entries that only the snapshot still covers,
// refuses, and is sent snapshots without end. Those entries are committed, so
// they match any leader's and need no check.
func confine(request *raft.AppendEntriesRequest, snapshot uint64) {
	count := uint64(len(request.Entries))
	request.LeaderCommitIndex = min(request.LeaderCommitIndex, request.PrevLogEntry+count)
	if request.PrevLogEntry <= snapshot {
		request.Entries = request.Entries[min(snapshot-request.PrevLogEntry, count):]
		request.PrevLogEntry, request.PrevLogTerm = 0, 0
	}
}

// heartbeat answers for the current term without waiting for the main loop, so
// that a slow write on the followers' disks does not unseat their leader. No
// read or commit rests on a heartbeat.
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
