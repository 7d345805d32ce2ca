package api

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/prereq"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/op"
)

func TestAFollowerPassesWritesOnAndReadsThemByIndex(t *testing.T) {
	c := shared(t)
	r := c.restaurant(fourTops(1))
	_, followers := c.roles()
	written := followers[0].post("/v1/reservations", r.booking(friday+"T20:00", 4)).is(201)
	for _, follower := range followers {
		a := follower.public().get(r.path + "/availability?party=4&date=" + friday + "&min_index=" + written.index()).is(200)
		c.equal("offered", clocks(a.at("times.start")), "17:00 17:15 17:30 17:45 18:00 18:15 18:30 21:30")
		follower.get(written.path()).is(200)
	}
}

func TestBookingsAndKeysOutliveTheLeader(t *testing.T) {
	c := private(t, 3)
	r := c.restaurant(fourTops(2))
	leader, followers := c.roles()
	body := r.booking(friday+"T20:00", 4)
	first := leader.key("first").post("/v1/reservations", body).is(201)
	leader.stopNode()

	followers[0].key("first").post("/v1/reservations", body).is(201).has(object{"id": first.id()})
	followers[1].post("/v1/reservations", body).is(201)
	followers[1].post("/v1/reservations", body).refused("sold_out")
	r.caller = followers[0]
	c.equal("taken", r.taken(friday, 4), "20:00=2 21:30=0")
}

func TestANodeAloneSearchesButDoesNotBook(t *testing.T) {
	prereq.FullRun(t)
	c := private(t, 3)
	r := c.restaurant()
	booked := r.book(friday+"T20:00", 4).is(201)
	leader, followers := c.roles()
	alone := followers[0]
	alone.read(r.path)
	followers[1].stopNode()
	leader.stopNode()

	times := r.path + "/availability?party=4&date=" + friday
	var group sync.WaitGroup
	group.Go(func() {
		alone.key("k").once("POST", "/v1/reservations", r.booking(friday+"T20:00", 4)).refused("unavailable", "same key")
	})
	group.Go(func() { alone.once("DELETE", booked.path(), nil).refused("unavailable") })
	photos, anyAge := "/v1/venues/"+r.id+"/photos", "?consistency=stale&max_stale=5m"
	group.Go(func() { alone.once("POST", photos+anyAge, nil).refused("unavailable") })
	group.Go(func() { alone.once("DELETE", photos+"/any.png"+anyAge, nil).refused("unavailable") })
	for _, path := range []string{booked.path(), "/v1/restaurants", r.path + "/plan?date=" + friday, times + "&consistency=strong", times + "&min_index=1000000"} {
		group.Go(func() { alone.once("GET", path, nil).refused("unavailable") })
	}
	group.Wait()

	stale := alone.public().once("GET", times+"&max_stale=5m", nil).is(200)
	if ms, _ := strconv.Atoi(stale.headers.Get("Maitred-Staleness-Ms")); ms < 4000 {
		t.Errorf("after a wait for a leader, the copy is said to be %d ms old", ms)
	}
	alone.public().once("GET", "/v1/search/restaurants?q=luigi&max_stale=5m", nil).has(object{"results.id": r.id})
	alone.once("GET", booked.path()+"?consistency=stale&max_stale=5m", nil).is(200)
	alone.public().once("GET", times+"&max_stale=1s", nil).refused("too_stale")
	c.cluster.ahead.Add(int64(6 * time.Second))
	alone.public().once("GET", times, nil).refused("too_stale", "10s")

	alone.once("GET", "/v1/cluster", nil).is(200).has(object{"leader": "", "nodes.id": "n1 n2 n3"})
	alone.public().once("GET", "/healthz", nil).is(200)
	alone.public().once("GET", "/readyz", nil).refused("unavailable")
}

func TestClusterRoutes(t *testing.T) {
	c := shared(t)
	c.on(1).get("/v1/cluster").is(200).has(object{"node": "n2", "nodes.id": "n1 n2 n3", "nodes.voter": "true true true"})
	c.on(2).post("/v1/cluster/verify", nil).is(200).has(object{"ok": true})
	c.delete("/v1/cluster/nodes/n9").refused("not_found")
	c.get("/v1/cluster/backup").is(200)
	c.get("/v1/cluster/profiles/heap").is(200)
	c.get("/v1/cluster/profiles/cpu?seconds=61").refused("invalid", "seconds")
	c.public().get("/readyz").is(200)
}

func TestAPanicFailsOnlyItsRequest(t *testing.T) {
	c := private(t, 1)
	c.roles()
	for _, k := range []op.Kind{op.Write, op.Read, op.PublicRead, op.Probe} {
		for _, forwarded := range []bool{false, true} {
			var ctx fasthttp.RequestCtx
			ctx.Request.Header.Set("Authorization", "Bearer "+adminToken)
			ctx.Request.SetBodyString("Muñoz")
			server := c.cluster.members[0].server
			broken := &op.Operation{Permission: new(service.Permission), Kind: k, Handle: func(r *op.Request) error {
				r.HTTP.SetBodyString("half an answer")
				panic("out of spoons")
			}}
			server.handler("POST /broken", server.operation(broken), forwarded)(&ctx)
			c.equal("status", ctx.Response.StatusCode(), 500)
			if body := string(ctx.Response.Body()); !strings.Contains(body, `"code":"internal"`) || strings.Contains(body, "spoons") || strings.Contains(body, "half") {
				t.Errorf("the caller is told %s", body)
			}
		}
	}
	c.restaurant()
	log := c.cluster.log.String()
	c.equal("times logged", strings.Count(log, "panic: out of spoons"), 8)
	c.equal("the body is logged", strings.Contains(log, "Muñoz"), false)
}

// raw sends bytes that no HTTP client would, and returns the status.
func (c caller) raw(request string) int {
	c.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.cluster.members[c.node].url, "http://"))
	c.check(err)
	defer conn.Close()
	c.check(conn.SetDeadline(time.Now().Add(patience)))
	_, err = fmt.Fprint(conn, request)
	c.check(err)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	c.check(err)
	return response.StatusCode
}

func TestGuestsAndTokensStayOutOfLogsMetricsAndErrors(t *testing.T) {
	c := shared(t)
	const name, phone, email = "Zephyrine", "2025550199", "zephyrine@example.com"
	r := c.restaurant(fourTops(1))
	guest := object{"name": name, "phone": phone, "email": email}
	r.book(friday+"T20:00", 4, object{"guest": guest}).is(201)
	var told []answer
	for _, change := range []object{{}, {"name": strings.Repeat(name, 30)}, {"phone": phone + name}, {"email": email + "@"}, {"phone": 2025550199}, {"name": []string{name}}} {
		told = append(told, r.book(friday+"T20:00", 4, object{"guest": guest.with(change)}))
	}
	told = append(told, c.post("/v1/reservations", `{"guest":{"name":"`+name), c.delete(r.path), c.get("/v1/reservations/"+name), c.get("/"+name))
	for _, broken := range []string{"GET /?q=" + name + "\r\n\r\n", "POST /v1/reservations?q=" + name + " HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer " + adminToken + "\r\nContent-Length: " + name + "\r\n\r\n"} {
		c.equal("the status of broken HTTP", c.raw(broken), 400)
	}
	texts := []string{c.cluster.log.String()}
	for node := range 3 {
		texts = append(texts, string(c.on(node).get("/metrics").is(200).body))
	}
	for _, a := range told {
		texts = append(texts, string(a.body))
	}
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		for _, secret := range []string{name, phone, email, adminToken} {
			if strings.Contains(line, secret) {
				t.Errorf("%s shows in %s", secret, line)
			}
		}
	}
}

func TestMetricsCountEachRequestOnce(t *testing.T) {
	c := private(t, 1)
	r := c.restaurant(fourTops(1))
	for range 3 {
		r.book(friday+"T20:00", 4)
	}
	text := string(c.get("/metrics").is(200).body)
	for _, want := range []string{
		`maitred_http_requests_total{route="POST /v1/reservations",status="2xx"} 1`,
		`maitred_http_requests_total{route="POST /v1/reservations",status="4xx"} 2`,
		`maitred_refusals_total{code="sold_out"} 2`,
	} {
		c.equal(want, strings.Contains(text, want+"\n"), true)
	}
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "maitred_") || strings.Contains(line, r.id) {
			t.Errorf("unexpected metric %s", line)
		}
	}
}
