package events

import (
	"net/url"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/outbound"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/service"
)

// Sinks says where the feed is sent, and how far each has got.
func Sinks(call *service.Call) (doc wire.Sinks, err error) {
	doc.Paused = call.Node.State().OutboxPaused()
	err = call.View(func(state *fsm.State) {
		doc.Last = state.FeedSpan().Last
		for _, sink := range state.Sinks() {
			item := wire.Sink{
				ID: sink.ID, Kind: outbound.SinkKind(sink), After: sink.After,
				LagSeconds: state.SinkLag(sink), Missed: sink.Missed, Cause: sink.Cause,
			}
			if hook := sink.Webhook; hook != nil {
				address, _ := url.Parse(hook.URL) // It was checked when it was put.
				item.Host, item.Venues, item.Batch = address.Host, hook.Venues, hook.Batch
			}
			doc.Items = append(doc.Items, item)
		}
	})
	return doc, err
}

// PutWebhook sets up a sink, or replaces one's settings and tries it again at once.
func PutWebhook(call *service.Call, id string, doc wire.Webhook) error {
	hook, refusal := outbound.CheckWebhook(doc)
	check := rules.Check{Refusal: refusal}
	check.ID("id", id)
	if id == outbound.KafkaSink {
		check.Note(reason.SinkIDReserved(id))
	}
	if check.Refusal != nil {
		return check.Refusal
	}
	order := fsm.SinkCommand{ID: id, Webhook: hook}
	if doc.After != nil {
		order.Seek, order.After = true, *doc.After
	}
	return orderSink(call, call.Request("put webhook", id, doc), order)
}

// RemoveSink forgets a sink and its cursor.
func RemoveSink(call *service.Call, id string) error {
	return orderSink(call, call.Request("remove sink", id, nil), fsm.SinkCommand{ID: id, Remove: true})
}

func orderSink(call *service.Call, request booking.Request, order fsm.SinkCommand) error {
	_, err := call.Send(request, fsm.Command{Sink: &order})
	return err
}
