package staff_test

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/web/webtest"
)

// link relays connections to a node. While it is locked nothing crosses, and nothing is closed or refused.
type link struct{ sync.RWMutex }

type crossing struct {
	io.Writer
	link *link
}

func (c crossing) Write(data []byte) (int, error) {
	c.link.RLock()
	defer c.link.RUnlock()
	return c.Writer.Write(data)
}

func (l *link) relay(t *testing.T, node string) (address string) {
	listener := ok(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { listener.Close() })
	pass := func(to, from net.Conn) {
		defer to.Close()
		_, _ = io.Copy(crossing{to, l}, from) // Either end may hang up.
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", strings.TrimPrefix(node, "http://")); err == nil {
				go pass(near, far)
				go pass(far, near)
			}
		}
	}()
	return "http://" + listener.Addr().String()
}

func TestTheTabletNoticesASilentDropAndTakesNoBooking(t *testing.T) {
	t.Parallel()
	h := restaurant(t, webtest.Shared(t), tables(4, 4))
	h.table("Ana", "20:00", 2)
	var wifi link
	tab := h.Tab(t, webtest.Tablet)
	tab.URL = wifi.relay(t, tab.URL)
	tab.SignInAs(h.token(wire.RoleHost))
	tap(tab, "Walk-in")
	tab.See("How many?")

	wifi.Lock()
	h.table("Ben", "20:30", 2)
	// The page's clock skips the silence that it allows a stream, but not so far that its sheet is due anyway.
	webtest.Eval[bool](tab, `((now) => Date.now = () => now() + 12000)(Date.now), true`)
	tab.See("No connection", "Ana")
	tab.Lacks("Ben")
	tab.Tap("Seat 2")
	wifi.Unlock()

	tab.Lacks("No connection")
	tab.See("Ben")
	tap(tab, "Seat 3")
	tab.See("Walk-in of 3 seated")
	equal(t, "covers", h.sheet().Covers, 2+2+3)
}

func TestATapThatAProxyTurnsAwayIsSentAgain(t *testing.T) {
	t.Parallel()
	h := restaurant(t, webtest.Shared(t), tables(4, 1))
	tab := h.Tab(t, webtest.Tablet)
	node := httputil.NewSingleHostReverseProxy(ok(url.Parse(tab.URL))(t))
	node.ErrorLog = log.New(io.Discard, "", 0)
	var refused atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.URL.Path == h.path && !refused.Swap(true) {
			http.Error(w, "slow down", http.StatusTooManyRequests)
			return
		}
		node.ServeHTTP(w, r)
	}))
	defer proxy.Config.Close() // Its own Close would wait for the event stream.
	tab.URL = proxy.URL
	tab.SignInAs(h.token(wire.RoleHost))
	tap(tab, "Walk-in")
	tap(tab, "Seat 2")
	tab.See("Walk-in of 2 seated")
	equal(t, "the first try was turned away", refused.Load(), true)
}
