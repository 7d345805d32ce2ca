package raftnode

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/internal/sleep"
	"github.com/maitred/maitred/raftnode/peer"
)

const (
	rpcTimeout = 3 * time.Second
	// pooledConns is one connection for a peer's heartbeats and one for its entries.
	pooledConns = 2
	retryPause  = 100 * time.Millisecond
	// entriesPerRequest bounds one AppendEntries.
	entriesPerRequest = 32
	// stalledDiskLimit is how long a leader's log write may take before it
	// stops sending heartbeats, so that the others replace it.
	stalledDiskLimit = 2 * time.Second
)

// transport wraps Raft's network transport, and works round its defects on the
// sending side. inbox does the same for the receiving side.
type transport struct {
	*raft.NetworkTransport
	node  *Node
	inbox *inbox
	// matched maps a member to the newest entry that it is known to hold.
	matched sync.Map
	respite respite
}

type position struct{ term, index uint64 }

func newTransport(n *Node) *transport {
	network := raft.NewNetworkTransportWithConfig(&raft.NetworkTransportConfig{
		Stream:                  streamLayer{n.port.Listener(peer.Raft), n},
		Logger:                  raftLogger(n.log),
		Timeout:                 rpcTimeout,
		MaxPool:                 pooledConns,
		MaxRPCsInFlight:         1, // Pipelining can deadlock while heartbeats go on.
		MsgpackUseNewTimeFormat: true,
	})
	// Loading a snapshot can take far longer than its size suggests, and one that
	// times out is sent again. So the timeout is made very long, and Dial closes the
	// connection if the follower goes down.
	network.TimeoutScale = 1 << 10
	t := &transport{NetworkTransport: network, node: n, inbox: newInbox(n)}
	network.SetHeartbeatHandler(t.inbox.heartbeat)
	n.tasks.Go(func() { t.inbox.relay(network.Consumer()) })
	return t
}

func (t *transport) Consumer() <-chan raft.RPC { return t.inbox.rpcs }

// SetHeartbeatHandler declines Raft's handler, which changes the term outside
// the main loop. A deposed leader could then append under its successor's term.
func (t *transport) SetHeartbeatHandler(func(raft.RPC)) {}

// AppendEntries retries until the follower is back. Left to count the failures,
// Raft would back off for up to ten seconds.
func (t *transport) AppendEntries(id raft.ServerID, address raft.ServerAddress,
	request *raft.AppendEntriesRequest, response *raft.AppendEntriesResponse) error {
	send := func() error {
		if t.node.disk.store.Stalled() > stalledDiskLimit {
			return errors.New("this node's disk has stalled")
		}
		return t.NetworkTransport.AppendEntries(id, t.route(peer.Raft, id, address), request, response)
	}
	if isHeartbeat(request) {
		return send()
	}
	request.LeaderCommitIndex = t.node.disk.log.written(request.LeaderCommitIndex)
	err := t.retryWhileLeading(id, request.Term, send)
	if err != nil || !response.Success {
		return err
	}
	last := request.PrevLogEntry + uint64(len(request.Entries))
	t.matched.Store(id, position{request.Term, last})
	if t.canRest(len(request.Entries), last) {
		t.respite.take() // Raft sends a follower nothing more until this call returns.
	}
	return nil
}

// canRest reports whether a follower may have a respite, after it has taken some entries up to an index.
// One that took a full request may be far behind.
func (t *transport) canRest(entries int, last uint64) bool {
	r := t.node.raft.Load()
	return entries > 0 && entries < entriesPerRequest && t.node.proposer.brisk.Load() && r != nil && r.CommitIndex() >= last
}

func isHeartbeat(r *raft.AppendEntriesRequest) bool {
	return r.PrevLogEntry == 0 && len(r.Entries) == 0 && r.LeaderCommitIndex == 0
}

// InstallSnapshot reports a failure only once the follower answers again, for
// the same reason.
func (t *transport) InstallSnapshot(id raft.ServerID, address raft.ServerAddress,
	request *raft.InstallSnapshotRequest, response *raft.InstallSnapshotResponse, data io.Reader) error {
	t.node.log.Info("sending a snapshot", "to", nameOf(id), "bytes", request.Size)
	err := t.NetworkTransport.InstallSnapshot(id, t.route(peer.Snapshot, id, address), request, response, data)
	if err == nil {
		t.node.metrics.snapshotsSent.Inc()
		return nil
	}
	if stream, ok := data.(io.Closer); ok {
		stream.Close() // Its open transaction would keep the state from reusing pages.
	}
	heartbeat := &raft.AppendEntriesRequest{RPCHeader: request.RPCHeader, Term: request.Term}
	return errors.Join(err, t.retryWhileLeading(id, request.Term, func() error {
		return t.AppendEntries(id, address, heartbeat, new(raft.AppendEntriesResponse))
	}))
}

// retryWhileLeading repeats send until it succeeds, this node's term as leader ends, or the member is removed.
func (t *transport) retryWhileLeading(id raft.ServerID, term uint64, send func() error) error {
	for {
		err := send()
		if err == nil || !sleep.For(t.node.running, retryPause) {
			return err
		}
		if _, member := find(t.node.members(), id); !member || !t.node.elected(term) {
			return err
		}
	}
}

// RequestPreVote asks a second time. A refusal often means only that the other
// follower had not yet given up on the leader, and Raft would wait for a whole
// election timeout.
func (t *transport) RequestPreVote(id raft.ServerID, address raft.ServerAddress,
	request *raft.RequestPreVoteRequest, response *raft.RequestPreVoteResponse) error {
	ask := func() error {
		return t.NetworkTransport.RequestPreVote(id, t.route(peer.Raft, id, address), request, response)
	}
	if err := retryDeadConns(ask); err != nil || response.Granted || response.Term > request.Term {
		return err
	}
	if !sleep.For(t.node.running, silenceLimit/2) {
		return nil
	}
	return ask()
}

func (t *transport) RequestVote(id raft.ServerID, address raft.ServerAddress,
	request *raft.RequestVoteRequest, response *raft.RequestVoteResponse) error {
	return retryDeadConns(func() error {
		return t.NetworkTransport.RequestVote(id, t.route(peer.Raft, id, address), request, response)
	})
}

// callElection tells a member to stand for election at once.
func (t *transport) callElection(member raft.Server) error {
	request := &raft.TimeoutNowRequest{RPCHeader: currentProtocol()}
	return t.TimeoutNow(member.ID, t.route(peer.Raft, member.ID, member.Address), request, new(raft.TimeoutNowResponse))
}

// retryDeadConns tries once for each pooled connection and once more, since the pool
// may hold dead connections to a peer that has restarted.
func retryDeadConns(send func() error) (err error) {
	for range pooledConns + 1 {
		err = send()
		if err == nil {
			break
		}
	}
	return err
}

// holds reports whether a member is known to hold the log up to at.
func (t *transport) holds(id raft.ServerID, at position) bool {
	known, _ := t.matched.Load(id)
	return known == at
}

// route packs what streamLayer.Dial needs into the one string that it is given.
func (t *transport) route(protocol peer.Protocol, id raft.ServerID, address raft.ServerAddress) raft.ServerAddress {
	return raft.ServerAddress(string(protocol) + " " + string(id) + " " + t.node.roster.address(id, address))
}

type streamLayer struct {
	net.Listener
	node *Node
}

func (s streamLayer) Dial(route raft.ServerAddress, timeout time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(s.node.running, timeout)
	defer cancel()
	parts := strings.SplitN(string(route), " ", 3)
	protocol, id := peer.Protocol(parts[0]), raft.ServerID(parts[1])
	conn, err := s.node.dial(ctx, protocol, id, parts[2])
	if err != nil || protocol != peer.Snapshot {
		return conn, err
	}
	up, release := s.node.whileUp(s.node.running, id)
	return watched{peer.CloseWith(up, conn), release}, nil
}

// watched is a connection that stops its whileUp watch when it is closed.
type watched struct {
	net.Conn
	release context.CancelFunc
}

func (c watched) Close() error {
	defer c.release()
	return c.Conn.Close()
}

func (s streamLayer) Addr() net.Addr { return advertised(s.node.config.Address) }

// advertised is a net.Addr that leaves a DNS name unresolved.
type advertised string

func (a advertised) Network() string { return "tcp" }
func (a advertised) String() string  { return string(a) }

func currentProtocol() raft.RPCHeader {
	return raft.RPCHeader{ProtocolVersion: raft.ProtocolVersionMax}
}
