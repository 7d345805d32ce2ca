package peer

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"testing"

	"github.com/maitred/maitred/internal/prereq"
)

var n1 = Identity{Cluster: "c", Member: "n1/disk"}

func open(t *testing.T, secrets ...string) (*Port, string) {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port, err := Open(socket, new(net.Dialer).DialContext, secrets...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(port.Close)
	port.AnswerAs(n1)
	return port, socket.Addr().String()
}

func TestWhoGetsIn(t *testing.T) {
	for name, test := range map[string]struct {
		server, client []string
		protocol       Protocol
		to             Identity
		want           error
	}{
		"one secret":             {[]string{"a"}, []string{"a"}, Raft, n1, nil},
		"the server has changed": {[]string{"b", "a"}, []string{"a"}, Raft, n1, nil},
		"the client has changed": {[]string{"a"}, []string{"b", "a"}, Forward, n1, nil},
		"the old one is dropped": {[]string{"b"}, []string{"a"}, Raft, n1, ErrSecret},
		"another disk":           {[]string{"a"}, []string{"a"}, Raft, Identity{"c", "n1/old"}, ErrStranger},
		"another cluster":        {[]string{"a"}, []string{"a"}, Control, Identity{"d", n1.Member}, ErrStranger},
		"anyone, to say hello":   {[]string{"a"}, []string{"a"}, Control, Identity{}, nil},
		"anyone, for Raft":       {[]string{"a"}, []string{"a"}, Raft, Identity{}, io.EOF},
	} {
		t.Run(name, func(t *testing.T) {
			server, address := open(t, test.server...)
			client, _ := open(t, test.client...)
			conn, err := client.Dial(t.Context(), test.protocol, address, test.to)
			if !errors.Is(err, test.want) {
				t.Fatalf("got %v, want %v", err, test.want)
			} else if err != nil {
				return
			}
			accepted, err := server.Listener(test.protocol).Accept()
			if err != nil {
				t.Fatal(err)
			}
			conn.Write([]byte("hello"))
			client.Close()
			if got, _ := io.ReadAll(accepted); string(got) != "hello" {
				t.Errorf("read %q", got)
			}
		})
	}
}

func TestACallerMustProveThatItHasTheSecret(t *testing.T) {
	server, address := open(t, "a")
	other, _ := open(t, "b")
	for _, certificates := range [][]tls.Certificate{nil, other.keys[0].Certificates} {
		config := server.keys[0].Clone()
		config.Certificates = certificates
		if _, err := other.dialWith(t.Context(), config, address, n1); err == nil {
			t.Errorf("got in with %d foreign certificates", len(certificates))
		}
	}
}

func TestAReleaseOfFormat1GetsThroughOnlyToSayHello(t *testing.T) {
	server, address := open(t, "a")
	for protocol, wanted := range map[Protocol]bool{
		"maitred-raft/1": false, "maitred-snapshot/1": false, "maitred-forward/1": false, "maitred-control/1": true,
	} {
		if _, err := server.Dial(t.Context(), protocol, address, n1); (err == nil) != wanted {
			t.Errorf("dialling %s gave %v", protocol, err)
		}
	}
}

func TestAStalledSnapshotIsCut(t *testing.T) {
	prereq.FullRun(t)
	server, address := open(t, "a")
	if _, err := server.Dial(t.Context(), Snapshot, address, n1); err != nil {
		t.Fatal(err)
	}
	conn, err := server.Listener(Raft).Accept()
	if err == nil {
		_, err = conn.Read(make([]byte, 1))
	}
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
