package raftnode

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/prereq"
)

func TestSingleNodeKeepsItsWritesAcrossRestarts(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 1, shortLog)
	only := c.nodes[0]
	for range 2 {
		c.write(20)
		c.stop(only)
		c.start(only)
		c.holdAll(only)
	}
	c.verified()
}

func TestWritesOutliveTheLeaderAndThenEveryNode(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3)
	c.write(5)
	first := c.leader()
	c.stop(first)
	c.write(5)
	c.stop(c.others(first)...)
	c.start(c.nodes...)
	c.holdAll(c.nodes...)
	c.verified()
}

func TestEachCallerGetsItsOwnResult(t *testing.T) {
	t.Parallel()
	only := startCluster(t, 1).leader()
	const callers = 200
	var entries sync.Map
	var calling sync.WaitGroup
	for i := range callers {
		calling.Go(func() {
			id := fmt.Sprint("v", i)
			result, err := only.Propose(putVenue(id))
			for errors.Is(err, ErrBusy) {
				result, err = only.Propose(putVenue(id))
			}
			if err != nil || result.Venue.ID != id {
				t.Errorf("%s got %+v, %v", id, result, err)
			}
			entries.Store(result.Index, true)
		})
	}
	calling.Wait()
	count := 0
	for range entries.Range {
		count++
	}
	if count == callers {
		t.Error("no two commands shared an entry")
	}
}

func TestADeposedLeaderNeitherWritesNorReads(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3)
	old := c.leader()
	replica := c.add(func(config *Config) { config.Join, config.Replica = old.config.Address, true })
	c.start(replica)
	c.ready(replica)
	old = c.leader()
	rest := c.others(old, replica)
	c.cut(old, rest...) // It keeps the replica, which Raft's VerifyLeader would count.
	c.cut(replica, rest...)

	for _, m := range []*member{old, replica} {
		if m.CatchUp(time.Now().Add(300*time.Millisecond)) == nil {
			t.Errorf("%s served a strong read without a majority", m.config.ID)
		}
	}
	if _, err := old.Propose(putVenue("lost")); !errors.Is(err, ErrUnknownOutcome) && !errors.Is(err, ErrNotLeader) {
		t.Errorf("a write without a majority returned %v", err)
	}
	c.write(3, rest...)
	eventually(t, "the old leader to know that it is stale", func() bool { return old.Staleness() > time.Second && old.Ready() != nil })
	c.heal()
	c.holdAll(c.nodes...)
	c.verified()
}

func TestAnIdleFollowerStaysFresh(t *testing.T) {
	prereq.FullRun(t)
	t.Parallel()
	c := startCluster(t, 3)
	follower := c.others(c.leader())[0]
	idleFrom := follower.State().Applied()
	eventually(t, "ticks", func() bool {
		return follower.State().Applied() > idleFrom+10 && follower.Staleness() < 500*time.Millisecond
	})
	follower.skew.Store(int64(-time.Hour))
	c.cut(follower, c.others(follower)...)
	eventually(t, "staleness despite a slow clock", func() bool { return follower.Staleness() > time.Second })
}

func TestALeaderWhoseClockJumpsWritesNothingAndStepsDown(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3)
	jumped := c.leader()
	jumped.skew.Store(int64(24 * time.Hour))
	if _, err := jumped.Propose(putVenue("tomorrow")); !errors.Is(err, ErrNotLeader) {
		t.Errorf("a write from tomorrow returned %v", err)
	}
	c.write(1, c.others(jumped)...)
	c.holdAll(c.nodes...)
	if now := jumped.State().Now(); now.After(time.Now()) {
		t.Errorf("the cluster's time jumped to %v", now)
	}

	for _, m := range c.nodes {
		m.skew.Store(int64(24 * time.Hour))
	}
	c.write(1)
	if now := c.leader().State().Now(); time.Until(now) < 23*time.Hour {
		t.Errorf("the cluster's time stayed at %v though every clock moved", now)
	}
}

func TestDrainPassesTheLeadOn(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3)
	leaving := c.leader()
	leaving.Drain()
	wantError(t, leaving.Ready(), "stopping")
	c.write(1, c.others(leaving)...)
	c.holdAll(c.nodes...)
}

func TestForwardedRequestsShareAConnectionAndKeepTheirOwnAnswers(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3)
	for _, m := range c.nodes {
		m.ServeForwarded(func(ctx *fasthttp.RequestCtx) {
			if len(ctx.PostBody()) == 0 {
				<-t.Context().Done()
			}
			ctx.Response.Header.SetBytesV("Echo", ctx.Request.Header.Peek("Mark"))
			ctx.Write(ctx.PostBody())
		})
	}
	from := c.others(c.leader())[0]
	forward := func(mark string, size int, within time.Duration) (err error) {
		var request fasthttp.Request
		var response fasthttp.Response
		request.Header.SetMethod(fasthttp.MethodPost)
		request.Header.Set("Mark", mark)
		request.SetBodyString(strings.Repeat(mark, size))
		for err = ErrNotLeader; errors.Is(err, ErrNotLeader); {
			err = from.Forward(Sender{}, &request, &response, time.Now().Add(within))
		}
		if err == nil && (string(response.Header.Peek("Echo")) != mark || string(response.Body()) != string(request.Body())) {
			t.Errorf("request %s got another's answer", mark)
		}
		return err
	}
	var requests sync.WaitGroup
	for i := range 200 {
		requests.Go(func() {
			if err := forward(fmt.Sprint(i, "."), 1+i*i, patience); err != nil {
				t.Error(err)
			}
		})
	}
	// One that times out retires the connection, which must not fail the others on it.
	if err := forward("hangs", 0, 10*time.Millisecond); !errors.Is(err, ErrUnknownOutcome) {
		t.Errorf("a request that timed out returned %v", err)
	}
	requests.Wait()
	check(t, forward("later", 1, patience))
}

func TestForward(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3)
	arrived := make(chan *member, 1)
	for _, m := range c.nodes {
		m.ServeForwarded(func(ctx *fasthttp.RequestCtx) {
			if string(ctx.Path()) == "/hang" {
				arrived <- m
				<-t.Context().Done()
			}
			fmt.Fprintf(ctx, "%s?%s %s", ctx.URI().PathOriginal(), ctx.URI().QueryString(), ctx.PostBody())
		})
	}
	forward := func(path string) (string, error) {
		var request fasthttp.Request
		var response fasthttp.Response
		request.Header.SetMethod(fasthttp.MethodPost)
		request.SetRequestURI("https://public.example" + path)
		request.SetBodyString("body")
		err := ErrNotLeader
		for errors.Is(err, ErrNotLeader) {
			err = c.others(c.leader())[0].Forward(Sender{}, &request, &response, time.Now().Add(time.Hour))
		}
		return string(response.Body()), err
	}
	if got, err := forward("/a%2Fb?c=d"); got != "/a%2Fb?c=d body" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if err := c.leader().Forward(Sender{}, new(fasthttp.Request), new(fasthttp.Response), time.Now().Add(patience)); !errors.Is(err, ErrNotLeader) {
		t.Errorf("the leader forwarded to itself: %v", err)
	}

	go func() { (<-arrived).Drain() }()
	if _, err := forward("/hang"); !errors.Is(err, ErrUnknownOutcome) {
		t.Errorf("a request that a change of leader cut off returned %v", err)
	}
}
