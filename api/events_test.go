package api

import (
	"bufio"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/internal/prereq"
)

// eventStream is an open text/event-stream.
type eventStream struct {
	caller
	lines *bufio.Reader
	// id is the last that it gave.
	id string
}

// stream returns once the opening keep-alive has come.
func (c caller) stream(query string) *eventStream {
	c.Helper()
	request, err := http.NewRequestWithContext(c.Context(), "GET", c.url(c.node)+"/v1/events/stream?"+query, nil)
	c.check(err)
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	for _, header := range c.headers {
		request.Header.Set(header[0], header[1])
	}
	var response *http.Response
	c.until("a node has a leader", func() bool {
		response, err = httpClient.Do(request)
		c.check(err)
		return response.StatusCode != http.StatusServiceUnavailable
	})
	c.equal("the stream's type", response.Header.Get("Content-Type"), "text/event-stream")
	s := &eventStream{caller: c, lines: bufio.NewReader(response.Body)}
	c.equal("the first message", s.message()["event"], "keep-alive")
	return s
}

func (s *eventStream) message() map[string]string {
	s.Helper()
	for fields := map[string]string{}; ; {
		line, err := s.lines.ReadString('\n')
		if s.check(err); line == "\n" {
			s.id = fields["id"]
			return fields
		}
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		fields[name] = value
	}
}

// hears expects the types of the next events.
func (s *eventStream) hears(types ...string) {
	s.Helper()
	for len(types) > 0 {
		if m := s.message(); m["event"] == "" {
			var event map[string]any
			s.check(json.Unmarshal([]byte(m["data"]), &event))
			s.check(description().Components.Schemas["Event"].Value.VisitJSON(event))
			s.equal("the event's id", m["id"], pick(event, "seq"))
			s.equal("the next event", event["type"], types[0])
			types = types[1:]
		}
	}
}

// ends expects a clean end, and no event before it.
func (s *eventStream) ends() {
	s.Helper()
	rest, err := io.ReadAll(s.lines)
	if s.check(err); strings.Contains(string(rest), "seq") {
		s.Errorf("the stream went on with %s", rest)
	}
}

func (c caller) lastEvent() string { c.Helper(); return c.get("/v1/sinks").is(200).at("last") }

func TestEveryChangeIsAnEventAndEveryNodeTellsTheSame(t *testing.T) {
	c := shared(t)
	from := "/v1/events?limit=2&after=" + c.lastEvent()
	r := c.restaurant()
	made := r.book(friday+"T20:00", 4, object{"guest": ana(), "notes": "Allergic to nuts"}).is(201)
	c.patch(made.path(), object{"party": 3}).is(200)
	c.post(made.path()+"/confirm", nil).is(200)
	c.delete(made.path()).is(200)
	c.on(1).delete(made.path()).is(200)
	c.post("/v1/guests/erase", object{"phone": anasPhone, "venue_id": r.id}).succeeded()
	r.change(object{"name": "Mario's"}).is(200)
	c.delete(r.path).succeeded()

	events := c.all(from + "&venue_id=" + r.id)
	c.equal("types", pick(events, "type"), "venue.created reservation.booked reservation.changed reservation.guest_confirmed "+
		"reservation.cancelled reservation.erased venue.changed venue.deleted")
	c.equal("versions", pick(events, "version"), "1 1 2 3 4 5 2 3")
	c.equal("the booking", pick(events, "1.reservation_id")+" "+pick(events, "1.status"), made.id()+" booked")
	for node := range 3 {
		c.equal("another node's events", c.on(node).all(from+"&venue_id="+r.id), events)
	}
}

func TestTheFeedHoldsOnlyWhatTheCallerSees(t *testing.T) {
	c := shared(t)
	after := "after=" + c.lastEvent()
	ours, theirs := c.restaurant(), c.restaurant()
	host, partner := c.asNew("host", ours.id), c.asNew("partner")
	hostLive, partnerLive := host.on(1).stream(""), partner.on(2).stream("")
	theirs.book(friday+"T20:00", 4).is(201)
	sold := partner.post("/v1/reservations", theirs.booking(friday+"T20:00", 4)).is(201)
	ours.book(friday+"T20:00", 4, object{"hold": true}).is(201)
	c.post(sold.path()+"/arrive", nil).is(200)
	ours.change(object{"name": "Mario's"}).is(200)

	hostLive.hears("reservation.reserved", "venue.changed")
	partnerLive.hears("reservation.booked", "reservation.arrived")
	c.equal("the host's", pick(host.all("/v1/events?"+after), "type"), "venue.created reservation.reserved venue.changed")
	c.equal("the partner's", pick(partner.all("/v1/events?"+after), "reservation_id"), sold.id()+" "+sold.id())
	c.equal("the partner's at another venue", len(partner.all("/v1/events?venue_id="+ours.id)), 0)
	for _, path := range []string{"/v1/events", "/v1/events/stream"} {
		host.get(path + "?venue_id=" + theirs.id).refused("forbidden")
		host.get(path+"?after=4611686018427387904").refused("cursor_gone", "another cluster")
		host.get(path+"?after=-1").refused("invalid", "after")
	}
	host.header("Last-Event-ID", "x").get("/v1/events/stream").refused("invalid", "Last-Event-ID")
}

func TestAStreamResumesOnAnotherNodeAndEndsWithItsToken(t *testing.T) {
	c := shared(t)
	r := c.restaurant()
	token := c.issue("host", r.id)
	tablet := c.public().header("Cookie", "maitred="+token.at("token"))
	first := tablet.stream("")
	opened := first.id
	path := r.book(friday+"T20:00", 4).is(201).path()
	first.hears("reservation.booked")
	c.post(path+"/arrive", nil).is(200)

	second := tablet.on(1).header("Last-Event-ID", first.id).stream("after=" + opened)
	c.post(path+"/complete", nil).is(200)
	second.hears("reservation.arrived", "reservation.completed")
	c.delete("/v1/tokens/" + token.id()).succeeded()
	r.book(friday+"T20:00", 4).is(201)
	second.ends()
}

func TestACursorThatIsTooOldIsGone(t *testing.T) {
	c := private(t, 1)
	r := c.restaurant()
	path := r.book("2027-01-29T20:00", 4).is(201).path()
	c.setClock("2027-01-11T12:30:00-05:00")
	c.patch(path, object{"party": 3}).is(200)
	c.get("/v1/events?after=1").refused("cursor_gone", "7 days")
	c.header("Last-Event-ID", "0").get("/v1/events/stream").refused("cursor_gone")
	c.get("/v1/events?after=2").has(object{"items.seq": 3, "through": 3, "next": ""})
	c.get("/v1/events").has(object{"items.seq": 3})
	c.get(path + "/history").has(object{"items.action": "create change"})
}

func TestFollowOutlastsANodeAndStreamsEndWithoutALeader(t *testing.T) {
	prereq.FullRun(t)
	c := private(t, 3)
	r := c.restaurant()
	follower, err := client.New([]string{c.url(0), c.url(1), c.url(2)}, adminToken)
	c.check(err)
	var types []string
	var survivor caller
	for event, err := range follower.Follow(t.Context(), client.EventQuery{After: new(uint64(0))}) {
		if c.check(err); len(types) == 0 {
			for node, m := range c.cluster.members {
				if m.server.service.Feed.Streams() == 1 {
					survivor = c.on(node + 1)
					c.on(node).stopNode()
				}
			}
			survivor.delete(survivor.post("/v1/reservations", r.booking(friday+"T20:00", 4)).is(201).path()).is(200)
		}
		if types = append(types, event.Type); len(types) == 3 {
			break
		}
	}
	c.equal("the events", types, "[venue.created reservation.booked reservation.cancelled]")
	for _, err := range follower.Follow(t.Context(), client.EventQuery{After: new(uint64(4))}) {
		c.equal("a cursor beyond the feed is gone", client.Refused(err, "cursor_gone"), true)
	}

	alone := survivor.stream("")
	survivor.on(survivor.node + 1).stopNode()
	alone.ends()
}

// The reader takes one byte of a pipe, which has no buffer, so the node's write is surely stuck.
func TestAReaderWhoHasStoppedDoesNotHoldUpAShutdown(t *testing.T) {
	c := private(t, 1)
	server := c.cluster.members[0].server
	reading := c.stream("")
	ours, theirs := net.Pipe()
	defer ours.Close()
	served := make(chan error, 1)
	go func() { served <- server.http.ServeConn(theirs) }()
	_, err := io.WriteString(ours, "GET /v1/events/stream HTTP/1.1\r\nHost: n1\r\nAuthorization: Bearer "+adminToken+"\r\n\r\n")
	c.check(err)
	_, err = ours.Read(make([]byte, 1))
	c.check(err)
	c.restaurant()
	reading.hears("venue.created")

	server.stop()
	reading.ends()
	select {
	case <-served:
	case <-time.After(writeTimeout / 2):
		t.Error("the stream outlasted the server")
	}
	c.until("both streams are closed", func() bool { return server.service.Feed.Streams() == 0 })
}
