package api

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/internal/prereq"
)

const (
	askHealth = "GET /healthz HTTP/1.1\r\nHost: maitred\r\n\r\n"
	beginBody = "POST /v1/sign-ins HTTP/1.1\r\nHost: maitred\r\n"
)

// socket is a client that sends just what it is told to.
type socket struct {
	c caller
	net.Conn
	answers *bufio.Reader
}

func (c caller) connect(address, sent string) socket {
	c.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(address, "http://"))
	c.check(err)
	c.Cleanup(func() { conn.Close() })
	c.check(conn.SetDeadline(time.Now().Add(patience)))
	_, _ = io.WriteString(conn, sent) // The node may have hung up already.
	return socket{c, conn, bufio.NewReader(conn)}
}

// ask sends more, and returns the next answer's status and body.
func (s socket) ask(more string) string {
	s.c.Helper()
	_, err := io.WriteString(s, more)
	s.c.check(err)
	response, err := http.ReadResponse(s.answers, nil)
	s.c.check(err)
	body, err := io.ReadAll(response.Body)
	s.c.check(err)
	return fmt.Sprint(response.StatusCode, " ", string(body))
}

func (s socket) expect(more string, words ...string) {
	s.c.Helper()
	got := s.ask(more)
	if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(got, word) }) {
		s.c.Errorf("got %s, want %q", got, words)
	}
}

// smallListener is another port of a node, with little room and no time limits.
func (c caller) smallListener(connections, heavyBytes int, wrap func(net.Listener) net.Listener) *limitedListener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.check(err)
	c.Cleanup(func() { listener.Close() })
	d := newLimitedListener(wrap(listener))
	d.all.room, d.heavy.room = connections, heavyBytes
	usual := c.cluster.members[0].server.http
	server := &fasthttp.Server{Logger: usual.Logger, Handler: func(ctx *fasthttp.RequestCtx) {
		usual.Handler(ctx)
		fmt.Fprint(ctx, " TLS:", ctx.IsTLS())
	}}
	go server.Serve(d)
	return d
}

func unwrapped(listener net.Listener) net.Listener { return listener }

// stall opens connections that send so much and no more, and waits for the node to have dropped all but a few.
func (c caller) stall(d *limitedListener, count, few int, sent string, between func()) {
	c.Helper()
	dropped := make(chan error, count)
	for range count {
		s := c.connect(d.Addr().String(), sent)
		go func() {
			_, err := io.Copy(io.Discard, s)
			dropped <- err
		}()
		between()
	}
	for range count - few {
		if err := <-dropped; os.IsTimeout(err) {
			c.Fatalf("more than %d connections that sent %.60q stayed open", few, sent)
		}
	}
}

func TestStalledClientsPushOutOnlyEachOther(t *testing.T) {
	c := shared(t)
	for _, sent := range []string{"", "GET /hea", beginBody + "Content-Length: 9\r\n\r\n{", askHealth} {
		d := c.smallListener(32, maxHeavyBytes, unwrapped)
		regular := c.connect(d.Addr().String(), "")
		c.stall(d, 100, 31, sent, func() {
			c.connect(d.Addr().String(), "").expect(askHealth, "200") // The stalled one has been let in by now.
			regular.expect(askHealth, "200")
		})
	}
}

func TestStalledBodiesHaveOnlySoMuchMemory(t *testing.T) {
	c := shared(t)
	for _, sent := range []string{
		beginBody + "Content-Length: 100000\r\n\r\n",
		beginBody + "Transfer-Encoding: chunked\r\n\r\n" + strings.Repeat("3e8\r\n"+strings.Repeat("a", 1000)+"\r\n", 100),
	} {
		d := c.smallListener(1000, 4*128<<10, unwrapped)
		light := c.connect(d.Addr().String(), "")
		c.stall(d, 20, 4, sent, func() {})
		light.expect(askHealth, "200")
	}
}

func TestStalledHandshakesDoNotKeepOthersOut(t *testing.T) {
	c := shared(t)
	authority := httptest.NewTLSServer(nil)
	authority.Close()
	d := c.smallListener(8, maxHeavyBytes, func(l net.Listener) net.Listener { return tls.NewListener(l, authority.TLS) })
	c.stall(d, 30, 8, "\x16\x03\x01", func() {})
	conn, err := tls.Dial("tcp", d.Addr().String(), authority.Client().Transport.(*http.Transport).TLSClientConfig)
	c.check(err)
	defer conn.Close()
	socket{c, conn, bufio.NewReader(conn)}.expect(askHealth, "200", "TLS:true")
}

// outOfFiles fails its first Accept.
type outOfFiles struct {
	net.Listener
	failed bool
}

func (l *outOfFiles) Accept() (net.Conn, error) {
	if !l.failed {
		l.failed = true
		return nil, &net.OpError{Op: "accept", Err: os.NewSyscallError("accept", syscall.EMFILE)}
	}
	return l.Listener.Accept()
}

func TestRunningOutOfFilesDoesNotEndANode(t *testing.T) {
	c := shared(t)
	d := c.smallListener(8, maxHeavyBytes, func(l net.Listener) net.Listener { return &outOfFiles{Listener: l} })
	c.connect(d.Addr().String(), "").expect(askHealth, "200")
}

func TestARequestThatTricklesInIsGivenUp(t *testing.T) {
	prereq.FullRun(t)
	c := shared(t)
	node := c.cluster.members[0].url
	unused := c.connect(node, "")
	sockets := []socket{c.connect(node, "GET /healthz HTTP/1.1\r\nX: "), c.connect(node, beginBody+"Content-Length: 9000\r\n\r\n")}
	for _, s := range sockets {
		go func() {
			// It stops short of the limit, since a write after the node's close would reset the answer.
			for end := time.Now().Add(readTimeout - 2*time.Second); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
				_, _ = io.WriteString(s, "a")
			}
		}()
	}
	for _, s := range append(sockets, unused) {
		s.expect("", "408", "too_slow", "did not arrive within 10s")
	}
}

func TestABodyThatIsTooLargeIsRefusedBeforeItComes(t *testing.T) {
	c := shared(t)
	c.connect(c.cluster.members[0].url, beginBody).expect("Content-Length: 1000000000\r\n\r\n", "413", "too_large")
	c.connect(c.cluster.members[0].url, beginBody).expect("Transfer-Encoding: chunked\r\n\r\nffffff\r\n", "413", "too_large")
}

func TestAnOverloadedNodeSaysSoAndWritesNoneOfWhatItRefused(t *testing.T) {
	c := private(t, 1)
	// Each is too large to share a log entry with another.
	var sizes []object
	for seats := 1; seats <= 4; seats++ {
		names := make([]string, 1000)
		for i := range names {
			names[i] = fmt.Sprintf("%d-%030d", seats, i)
		}
		sizes = append(sizes, object{"seats": seats, "count": len(names), "names": names})
	}
	create := func(id string) answer {
		return c.key(id).once("POST", "/v1/restaurants", luigis().with(object{"id": id, "tables": sizes}))
	}
	const writes = 14
	ids, answers := make([]string, writes), make([]answer, writes)
	var callers sync.WaitGroup
	// While the state is being read nothing can be applied, so the queue only fills.
	c.check(c.cluster.members[0].node.State().View(func(*fsm.State) {
		answered := make(chan bool, writes)
		for i := range writes {
			callers.Go(func() {
				defer func() { answered <- true }()
				ids[i] = unique()
				answers[i] = create(ids[i])
			})
		}
		<-answered
	}))
	callers.Wait()
	refused := 0
	for i, a := range answers {
		if a.at("code") == "overloaded" {
			c.equal("Retry-After", a.is(503).headers.Get("Retry-After"), 1)
			c.get("/v1/restaurants/" + ids[i] + "?consistency=strong").refused("not_found")
			if refused++; refused == 1 {
				create(ids[i]).is(201)
			}
		}
	}
	if refused == 0 {
		t.Fatalf("none was refused as overloaded: %v", answers)
	}
}
