package faults

import (
	"bufio"
	"io"
	"net"
	"strings"
	"sync"
)

// network carries every connection between nodes, through a proxy for each
// caller. A blocked link holds bytes back, as TCP does when packets are lost,
// so that they arrive late if the link comes back.
type network struct {
	mu      sync.Mutex
	changed *sync.Cond
	nodes   map[string]string // Raft address to node ID
	blocked map[flow]bool
	open    map[net.Conn]bool
	proxies []net.Listener
	copying sync.WaitGroup
}

// flow is one direction of the connections that one node makes to another.
type flow struct {
	caller, callee string
	replies        bool
}

func newNetwork() *network {
	n := &network{nodes: map[string]string{}, blocked: map[flow]bool{}, open: map[net.Conn]bool{}}
	n.changed = sync.NewCond(&n.mu)
	return n
}

// attach returns the proxy through which a node must call the others.
func (n *network) attach(id, raftAddress string) (string, error) {
	proxy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.nodes[raftAddress] = id
	n.proxies = append(n.proxies, proxy)
	n.copying.Go(func() {
		for {
			conn, err := proxy.Accept()
			if err != nil {
				return
			}
			n.copying.Go(func() { n.carry(id, conn) })
		}
	})
	return proxy.Addr().String(), nil
}

// carry serves a connection whose first line is the address that the caller wants.
func (n *network) carry(caller string, from net.Conn) {
	defer n.track(from)()
	requests := bufio.NewReader(from)
	line, _ := requests.ReadString('\n')
	address := strings.TrimSpace(line)
	n.mu.Lock()
	callee, known := n.nodes[address]
	n.mu.Unlock()
	if !known { // The proxy connects only to the cluster's own nodes.
		return
	}
	to, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer n.track(to)()
	var directions sync.WaitGroup
	directions.Go(func() { n.pump(flow{caller, callee, false}, to, requests) })
	directions.Go(func() { n.pump(flow{caller, callee, true}, from, to) })
	directions.Wait()
}

func (n *network) track(conn net.Conn) (release func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.open[conn] = true
	return func() {
		conn.Close()
		n.mu.Lock()
		defer n.mu.Unlock()
		delete(n.open, conn)
	}
}

// pump copies a stream while its flow is not blocked. It holds back the end of the stream too, as a partition would.
func (n *network) pump(f flow, to io.WriteCloser, from io.Reader) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		size, readErr := from.Read(buffer)
		n.mu.Lock()
		for n.blocked[f] {
			n.changed.Wait()
		}
		n.mu.Unlock()
		if _, err := to.Write(buffer[:size]); err != nil || readErr != nil {
			return
		}
	}
}

func (n *network) block(flows ...flow) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, f := range flows {
		n.blocked[f] = true
	}
}

// cut stops everything between one node and each of the others.
func (n *network) cut(one *member, others ...*member) {
	for _, other := range others {
		n.block(flow{one.ID, other.ID, false}, flow{one.ID, other.ID, true})
		n.block(flow{other.ID, one.ID, false}, flow{other.ID, one.ID, true})
	}
}

// heal opens every link. What was held back is delivered, or with reset is
// lost along with every connection.
func (n *network) heal(reset bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if reset {
		for conn := range n.open {
			conn.Close()
		}
	}
	clear(n.blocked)
	n.changed.Broadcast()
}

// close is called once the nodes are gone.
func (n *network) close() {
	for _, proxy := range n.proxies {
		proxy.Close()
	}
	n.heal(true)
	n.copying.Wait()
}
