package api

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/maitred/maitred/internal/prereq"
)

const (
	hookSecret    = "whsec_dGhlIHRlc3RzJyBzZWNyZXQgb2YgMzIgYnl0ZXMuLi4="
	allowLoopback = "MAITRED_WEBHOOK_NETWORKS=127.0.0.1/32"
)

// receiver is a webhook's far end. It checks every signature, and keeps what it answered 2xx to.
type receiver struct {
	*httptest.Server
	status, requests atomic.Int64

	mu    sync.Mutex
	taken []any
}

func newReceiver(t *testing.T) *receiver {
	r := &receiver{}
	r.status.Store(http.StatusNoContent)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // The leader stopped while it was sending.
		}
		verifier, _ := standardwebhooks.NewWebhook(hookSecret)
		var payload map[string]any
		if verifier.Verify(body, request.Header) != nil || json.Unmarshal(body, &payload) != nil || request.URL.Path != "/hook" {
			t.Errorf("%s got %s with %v", request.URL, body, request.Header)
			return
		}
		r.requests.Add(1)
		status := int(r.status.Load())
		if payload["id"] = request.Header.Get("webhook-id"); status < 300 {
			r.mu.Lock()
			r.taken = append(r.taken, payload)
			r.mu.Unlock()
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) settings() object { return object{"url": r.URL + "/hook", "secret": hookSecret} }

func (r *receiver) got(path string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return pick(r.taken, path)
}

// firsts leaves out repeats, which a change of leader may cause.
func firsts(words string) string {
	var kept []string
	for word := range strings.FieldsSeq(words) {
		if !slices.Contains(kept, word) {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}

// drained waits until the first sink has taken every event.
func (c caller) drained() {
	c.Helper()
	c.await("/v1/sinks", object{"items.0.after": c.lastEvent(), "items.0.cause": "", "items.0.lag_seconds": 0})
}

func TestAWebhookGetsEveryEventInOrderThroughFailuresAndAChangeOfLeader(t *testing.T) {
	hook := newReceiver(t)
	leader, followers := withSettings(t, 3, []string{allowLoopback}).roles()
	c := followers[0]
	r := c.restaurant()
	c.put("/v1/sinks/crm", hook.settings()).is(204)
	path := r.book(friday+"T20:00", 4).is(201).path()
	r.book(friday+"T20:00", 4, object{"test": true}).is(201)
	c.drained()

	hook.status.Store(http.StatusTemporaryRedirect)
	c.post(path+"/arrive", nil).is(200)
	c.post(path+"/complete", nil).is(200)
	c.await("/v1/sinks", object{"items.cause": "it answered 307, and redirects are not followed", "items.after": 3})
	leader.stopNode()
	hook.status.Store(http.StatusOK)
	c.drained()
	c.equal("the IDs", firsts(hook.got("id")), "evt_2 evt_4 evt_5")
	c.equal("the types", firsts(hook.got("type")), "reservation.booked reservation.arrived reservation.completed")
	c.equal("the venue", hook.got("0.data.venue_id"), r.id)
	if told := string(c.get("/v1/sinks").body) + c.cluster.log.String(); strings.Contains(told, "/hook") || strings.Contains(told, hookSecret[6:]) {
		t.Error("the webhook's path or secret shows in its status or the log")
	}
}

func TestAWebhookWaitsWhilePausedAndCanBeBatchedFilteredAndRewound(t *testing.T) {
	hook := newReceiver(t)
	c := withSettings(t, 1, []string{allowLoopback})
	c.post("/v1/outbox/pause", nil).is(204)
	ours, theirs := c.restaurant(), c.restaurant()
	settings := hook.settings().with(object{"venues": []string{ours.id}, "batch": 2})
	c.put("/v1/sinks/crm", settings.with(object{"after": 0})).is(204)
	for _, r := range []testRestaurant{ours, theirs, ours} {
		r.book(friday+"T20:00", 4).is(201)
	}
	c.until("the sink is two seconds behind", func() bool {
		lag := c.get("/v1/sinks").at("items.lag_seconds")
		return lag != "0" && lag != "1" || hook.requests.Load() > 0
	})
	c.get("/v1/sinks").has(object{"paused": true, "items.after": 0, "items.kind": "webhook"})
	c.equal("requests while paused", hook.requests.Load(), 0)
	c.post("/v1/outbox/resume", nil).is(204)
	c.drained()
	c.put("/v1/sinks/crm", settings).is(204)
	c.put("/v1/sinks/crm", settings.with(object{"after": 2})).is(204)
	c.drained()
	c.equal("the IDs", hook.got("id"), "evt_1_3 evt_5_5 evt_3_5")
	c.equal("the events", hook.got("data.items.seq"), "1 3 5 3 5")

	c.put("/v1/sinks/crm", settings.with(object{"after": 6})).refused("cursor_gone")
	c.put("/v1/sinks/kafka", settings).refused("invalid", "kafka")
	for field, bad := range (object{"url": strings.Replace(hook.URL, "http", "ftp", 1), "secret": "whsec_c2hvcnQ=", "batch": 501, "venues": []string{"a b"}}) {
		c.put("/v1/sinks/crm", settings.with(object{field: bad})).refused("invalid", field)
	}
	c.delete("/v1/sinks/crm").is(204)
	c.delete("/v1/sinks/crm").refused("not_found")
}

func TestAWebhookAtAnInternalAddressIsNotDialled(t *testing.T) {
	hook := newReceiver(t)
	c := private(t, 1)
	c.restaurant()
	c.put("/v1/sinks/by-address", hook.settings().with(object{"after": 0})).is(204)
	c.put("/v1/sinks/by-name", hook.settings().with(object{"after": 0, "url": strings.Replace(hook.URL, "127.0.0.1", "localhost", 1) + "/hook"})).is(204)
	c.until("both are refused", func() bool {
		return strings.Count(c.get("/v1/sinks").at("items.cause"), "MAITRED_WEBHOOK_NETWORKS") == 2
	})
	c.equal("requests", hook.requests.Load(), 0)
}

func TestKafkaGetsEachVenuesEventsInOrderThroughFailuresAndAChangeOfLeader(t *testing.T) {
	prereq.Program(t, "kcat")
	broker, err := kfake.NewCluster(kfake.NumBrokers(2), kfake.SeedTopics(4, "bookings"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(broker.Close)
	var refusing atomic.Bool
	broker.ControlKey(int16(kmsg.Produce), func(request kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		return refuseProduce(request.(*kmsg.ProduceRequest)), nil, refusing.Load()
	})
	brokers := strings.Join(broker.ListenAddrs(), ",")
	leader, followers := withSettings(t, 3, []string{"MAITRED_KAFKA_BROKERS=" + brokers, "MAITRED_KAFKA_TOPIC=bookings", "MAITRED_KAFKA_TLS=off"}).roles()
	c := followers[0]
	var venues []testRestaurant
	for i := range 6 {
		venues = append(venues, c.restaurant(object{"id": fmt.Sprint("venue", i)}))
	}
	c.drained()
	refusing.Store(true)
	for _, r := range venues {
		c.delete(r.book(friday+"T20:00", 4).is(201).path()).is(200)
	}
	c.until("the sink fails", func() bool {
		return strings.Contains(c.get("/v1/sinks").at("items.cause"), "TOPIC_AUTHORIZATION_FAILED")
	})
	leader.stopNode()
	refusing.Store(false)
	c.drained()

	out, err := exec.CommandContext(t.Context(), "kcat", "-C", "-e", "-q", "-b", brokers, "-t", "bookings", "-f", `%k %p %h %s\n`).Output()
	c.check(err)
	got, partitions := map[string][]string{}, map[string]bool{}
	for line := range strings.Lines(string(out)) {
		record := strings.Fields(line)
		var event map[string]any
		c.check(json.Unmarshal([]byte(record[3]), &event))
		c.equal("the key and header", record[0]+record[2], fmt.Sprint(event["venue_id"], "type=", event["type"]))
		got[record[0]], partitions[record[0]+record[1]] = append(got[record[0]], pick(event, "seq")), true
	}
	for _, r := range venues {
		c.equal("the events of "+r.id, firsts(strings.Join(got[r.id], " ")), pick(c.all("/v1/events?venue_id="+r.id), "seq"))
	}
	c.equal("pairs of a venue and a partition", len(partitions), len(venues))
}

func refuseProduce(request *kmsg.ProduceRequest) kmsg.Response {
	response := request.ResponseKind().(*kmsg.ProduceResponse)
	for _, topic := range request.Topics {
		refused := kmsg.ProduceResponseTopic{Topic: topic.Topic, TopicID: topic.TopicID}
		for _, partition := range topic.Partitions {
			refused.Partitions = append(refused.Partitions, kmsg.ProduceResponseTopicPartition{Partition: partition.Partition, ErrorCode: kerr.TopicAuthorizationFailed.Code})
		}
		response.Topics = append(response.Topics, refused)
	}
	return response
}
