package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
)

// fakeNode is a scripted node that remembers its requests.
type fakeNode struct {
	*httptest.Server
	mu   sync.Mutex
	seen []*http.Request
}

func newFakeNode(t *testing.T, answer http.HandlerFunc) *fakeNode {
	s := &fakeNode{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.seen = append(s.seen, r)
		s.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *fakeNode) requests() []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}

func reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		io.WriteString(w, body)
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

const unavailable = `{"status": 503, "code": "unavailable", "detail": "no leader"}`

func clientOf(t *testing.T, nodes ...*fakeNode) *client.Client {
	var urls []string
	for _, s := range nodes {
		urls = append(urls, s.URL)
	}
	c, err := client.New(urls, "token")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func TestAWriteFailsOverWithOneKey(t *testing.T) {
	nodes := []*fakeNode{newFakeNode(t, hangUp), newFakeNode(t, reply(503, unavailable)), newFakeNode(t, reply(201, `{"id": "a", "later_field": 1}`))}
	var receipt client.Receipt
	booked, err := clientOf(t, nodes...).Book(t.Context(), wire.Booking{}, client.Into(&receipt))
	if err != nil || booked.ID != "a" || receipt.Attempts != 3 || receipt.URL != nodes[2].URL {
		t.Fatalf("got %+v, %+v, %v", booked, receipt, err)
	}
	key := nodes[0].requests()[0].Header.Get(wire.HeaderIdempotencyKey)
	for i, s := range nodes {
		if got := s.requests()[0].Header.Get(wire.HeaderIdempotencyKey); got == "" || got != key {
			t.Errorf("attempt %d had key %q, and the first %q", i+1, got, key)
		}
	}
}

func TestARefusalIsTypedAndFinal(t *testing.T) {
	s := newFakeNode(t, reply(409, `{"status": 409, "code": "sold_out", "alternatives": [{"start": "x", "left": 1}]}`))
	_, err := clientOf(t, s, s).Book(t.Context(), wire.Booking{})
	problem, ok := errors.AsType[*wire.Problem](err)
	if !ok || problem.Code != wire.CodeSoldOut || len(problem.Alternatives) != 1 || len(s.requests()) != 1 {
		t.Fatalf("got %v after %d requests", err, len(s.requests()))
	}
}

func TestAnUnansweredWriteNamesItsKey(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := newFakeNode(t, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		reply(503, unavailable)(w, r)
	})
	_, err := clientOf(t, s).Book(ctx, wire.Booking{})
	lost, ok := errors.AsType[*client.UnansweredError](err)
	if !ok || lost.Key != s.requests()[0].Header.Get(wire.HeaderIdempotencyKey) || !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if problem, ok := errors.AsType[*wire.Problem](err); !ok || problem.Code != wire.CodeUnavailable {
		t.Errorf("%v hides the last answer", err)
	}
}

func TestAWriteWhoseOutcomeIsUnknownIsNoRefusal(t *testing.T) {
	for _, answer := range []http.HandlerFunc{reply(500, `{"status": 500, "code": "internal"}`), reply(201, `{"id": "cut sh`)} {
		_, err := clientOf(t, newFakeNode(t, answer)).Book(t.Context(), wire.Booking{}, client.Key("k"))
		if lost, ok := errors.AsType[*client.UnansweredError](err); !ok || lost.Key != "k" {
			t.Errorf("got %v", err)
		}
	}
}

func TestARateLimitSaysHowLongToWait(t *testing.T) {
	var receipt client.Receipt
	s := newFakeNode(t, reply(429, `{"status": 429, "code": "rate_limited"}`, "Retry-After", "60"))
	_, err := clientOf(t, s).SendCode(t.Context(), wire.Address{}, client.Into(&receipt))
	if !client.Refused(err, wire.CodeRateLimited) || receipt.RetryAfter != time.Minute {
		t.Errorf("got %v, %+v", err, receipt)
	}
}

func TestADeadlineInterruptsASilentNode(t *testing.T) {
	s := newFakeNode(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := clientOf(t, s).Restaurant(ctx, "a", client.Timeout(time.Hour)); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
}

func TestWritesSettleOnTheLeader(t *testing.T) {
	follower, leader := newFakeNode(t, reply(201, `{}`, "Maitred-Forwarded", "true")), newFakeNode(t, reply(201, `{}`))
	c := clientOf(t, follower, leader, follower)
	for range 10 {
		if _, err := c.Book(t.Context(), wire.Booking{}); err != nil {
			t.Fatal(err)
		}
	}
	if got := len(leader.requests()); got != 9 {
		t.Errorf("the leader took %d of 10 writes, want all but the first", got)
	}
}

func TestReadsAreSpreadAndSeeOwnWrites(t *testing.T) {
	answer := reply(200, `{}`, wire.HeaderIndex, "42")
	nodes := []*fakeNode{newFakeNode(t, answer), newFakeNode(t, answer)}
	c := clientOf(t, nodes...)
	_, err := c.Cancel(t.Context(), "a")
	for range nodes {
		_, failed := c.SearchRestaurants(t.Context(), client.RestaurantSearch{At: "2027-01-08T20:00+01:00", Q: "a&b", WindowMinutes: new(0)})
		err = errors.Join(err, failed)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range nodes {
		last := s.requests()[len(s.requests())-1]
		if got, want := last.URL.RawQuery, "lat=0&lng=0&at=2027-01-08T20%3A00%2B01%3A00&window=0&q=a%26b&min_index=42"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestListsFollowCursors(t *testing.T) {
	s := newFakeNode(t, func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, map[string]string{
			"":    `{"items": [{"id": "a"}, {"id": "b"}], "next": "+/="}`,
			"+/=": `{"items": [], "next": "2"}`,
			"2":   `{"items": [{"id": "c"}]}`,
		}[r.URL.Query().Get("cursor")])
	})
	var ids string
	for restaurant, err := range clientOf(t, s).Restaurants(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		ids += restaurant.ID
	}
	if ids != "abc" {
		t.Errorf("got %q", ids)
	}
}

func TestAnIDStaysOnePathSegment(t *testing.T) {
	s := newFakeNode(t, reply(204, ""))
	for i, id := range []string{"", "a/b?c"} {
		if err := clientOf(t, s).DeleteRestaurant(t.Context(), id); err != nil {
			t.Fatal(err)
		}
		if got, want := s.requests()[i].RequestURI, "/v1/restaurants/"+[]string{"%20", "a%2Fb%3Fc"}[i]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBadAddresses(t *testing.T) {
	for _, urls := range [][]string{nil, {""}, {"127.0.0.1:8400"}, {"localhost:8400"}, {"ftp://a"}, {"http://me:hunter2@a"}} {
		if _, err := client.New(urls, ""); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", urls, err)
		}
	}
	_, err := clientOf(t, newFakeNode(t, reply(404, "<html>"))).Restaurant(t.Context(), "a")
	if !strings.Contains(fmt.Sprint(err), "check the address") {
		t.Errorf("another program's answer gave %v", err)
	}
}
