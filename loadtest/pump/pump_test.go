package pump

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// serve answers each line with what answer writes, and hangs up when that returns false.
func serve(t *testing.T, answer func(conn net.Conn, request string) bool) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				for lines := bufio.NewScanner(conn); lines.Scan() && answer(conn, lines.Text()); {
				}
			}()
		}
	}()
	return listener.Addr().String()
}

type counts struct{ asked, heard, rescued, early atomic.Int64 }

// echoClient expects its request's number back, many times over.
type echoClient struct {
	*counts
	address, want string
}

const copies = 100_000 // more than one read takes

func (c *echoClient) Dial() (net.Conn, error) { return net.Dial("tcp", c.address) }
func (c *echoClient) Rescue(error)            { c.rescued.Add(1) }

func (c *echoClient) Ask(out []byte, due time.Time) []byte {
	if time.Now().Before(due) {
		c.early.Add(1)
	}
	c.want = fmt.Sprintf("%03d", c.asked.Add(1))
	return append(out, c.want+"\n"...)
}

func (c *echoClient) Hear(arrived []byte) (bool, error) {
	answer, whole, err := ReadAnswer(arrived)
	if whole && answer.Status == 201 && string(answer.Body) == strings.Repeat(c.want, copies) {
		c.heard.Add(1)
	}
	return whole, err
}

func echo(conn net.Conn, request string) bool {
	fmt.Fprintf(conn, "HTTP/1.1 201 Created\r\ncontent-length: %d\r\n", len(request)*copies)
	fmt.Fprint(conn, "\r\n", strings.Repeat(request, copies))
	return true
}

func run(t *testing.T, address string, clients int, s Schedule) *counts {
	seen, all := &counts{}, make([]Client, clients)
	for i := range all {
		all[i] = &echoClient{counts: seen, address: address}
	}
	p, err := Open(all)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	p.Run(t.Context(), s)
	return seen
}

func TestEveryRequestIsHeardWholeOrRescued(t *testing.T) {
	address := serve(t, func(conn net.Conn, request string) bool {
		switch request[2] {
		case '0':
			return false
		case '5':
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
			return true
		}
		return echo(conn, request)
	})
	seen := run(t, address, 4, Schedule{Requests: 50})
	if asked, heard, rescued := seen.asked.Load(), seen.heard.Load(), seen.rescued.Load(); asked != 50 || heard != 40 || rescued != 10 {
		t.Errorf("%d asked, %d heard and %d rescued, want 50, 40 and 10", asked, heard, rescued)
	}
}

func TestATimetableSendsNothingEarlyAndDropsWhatIsLongOverdue(t *testing.T) {
	dropped := int64(0)
	seen := run(t, serve(t, echo), 8, Schedule{Requests: 8, Dropped: func() { dropped++ }, Due: func(request int64) time.Duration {
		if request < 3 {
			return -2 * DropAfter
		}
		return time.Duration(request) * 20 * time.Millisecond
	}})
	if dropped < 3 || seen.heard.Load() != 8-dropped || seen.asked.Load() == 0 || seen.early.Load() > 0 {
		t.Errorf("%d dropped, %d heard, %d early", dropped, seen.heard.Load(), seen.early.Load())
	}
}

func TestAConnectionThatLapsedIsRenewedAndNothingFails(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	seen := &counts{}
	client := &echoClient{counts: seen, address: listener.Addr().String()}
	p, err := Open([]Client{client})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	// The server tires of the first connection before the run, and of the second after one request.
	unused, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(unused, "HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n")
	unused.Close()
	client.address = serve(t, func(conn net.Conn, request string) bool { return echo(conn, request) && request != "001" })

	p.Run(t.Context(), Schedule{Requests: 1})
	for sock := p.sockets[0]; sock.fd >= 0; p.listen(sock) { // As Run does between requests.
		p.poller.wait(longestWait)
	}
	p.Run(t.Context(), Schedule{Requests: 2})
	if heard, rescued := seen.heard.Load(), seen.rescued.Load(); heard != 3 || rescued != 0 {
		t.Errorf("%d heard and %d rescued, want 3 and 0", heard, rescued)
	}
}

func FuzzReadAnswer(f *testing.F) {
	f.Add([]byte("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"))
	f.Add([]byte("HTTP/1.1 \r\nContent-Length:0\r\n\r\n"))
	f.Fuzz(func(t *testing.T, arrived []byte) {
		if _, whole, err := ReadAnswer(arrived); whole && err == nil {
			if _, whole, _ := ReadAnswer(arrived[:len(arrived)-1]); whole {
				t.Errorf("%q is whole without its last byte", arrived)
			}
		}
	})
}
