package faults

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"testing"
	"time"
)

// callThrough connects node a to node b through the network, and returns both ends.
func callThrough(t *testing.T) (n *network, caller, callee net.Conn) {
	n = newNetwork()
	t.Cleanup(n.close)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	_, err = n.attach("b", listener.Addr().String())
	check(t, err)
	proxy, err := n.attach("a", "nowhere")
	check(t, err)
	caller, err = net.Dial("tcp", proxy)
	check(t, err)
	fmt.Fprintln(caller, listener.Addr())
	callee, err = listener.Accept()
	check(t, err)
	t.Cleanup(func() { caller.Close(); callee.Close() })
	return n, caller, callee
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func receive(conn net.Conn, within time.Duration) error {
	_ = conn.SetReadDeadline(time.Now().Add(within))
	_, err := conn.Read(make([]byte, 1))
	return err
}

func TestABlockedFlowHoldsBytesUntilItHeals(t *testing.T) {
	for _, reset := range []bool{false, true} {
		n, caller, callee := callThrough(t)
		n.block(flow{caller: "a", callee: "b", replies: true})
		io.WriteString(caller, "?")
		check(t, receive(callee, time.Minute))
		io.WriteString(callee, "!")
		if err := receive(caller, 100*time.Millisecond); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatalf("a blocked reply gave %v", err)
		}
		n.heal(reset)
		if err := receive(caller, time.Minute); (err != nil) != reset || errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("with reset %v, the reply gave %v", reset, err)
		}
	}
}
