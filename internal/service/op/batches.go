package op

import (
	"cmp"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/payments"
	"github.com/maitred/maitred/internal/service/reservations"
)

var (
	Batch = declare("POST /v1/batches", Write, bookers, withBody(batch))

	GetGroup    = declare("GET /v1/groups/{id}", Read, reservationHolders, groupAction(reservations.Group))
	CancelGroup = declare("DELETE /v1/groups/{id}", Write, reservationHolders, cancelGroup, "by")
	PayGroup    = declare("POST /v1/groups/{id}/payment", Write, (service.Payments | service.Staff).OnReservation(),
		withBody(payGroup))
	OpenGroupCheckout = declare("POST /v1/groups/{id}/checkout", Write, reservationHolders,
		groupAction(payments.OpenGroupCheckout))
)

func batch(r *Request, given *wire.Batch) error {
	var c rules.Check
	c.Count("items", len(given.Items), wire.MaxBatchItems)
	if len(given.Items) == 0 {
		c.Note(reason.Required("items"))
	}
	if c.Refusal != nil {
		return c.Refusal
	}
	if err := r.Call.CountAs(len(given.Items)); err != nil {
		return err
	}
	return r.Call.InBatchTurn(len(given.Items), func() error {
		writes, err := prepareItems(&r.Call, given.Items)
		if err != nil {
			return err
		}
		outcomes, err := reservations.WriteBatch(&r.Call, writes, given.Atomic)
		return r.answerOK(batchAnswer{r, given.Items, outcomes}, err)
	})
}

// batchAnswer is written as a wire.BatchAnswer, one item at a time.
type batchAnswer struct {
	request  *Request
	items    []wire.BatchItem
	outcomes reservations.Outcomes
}

func (a batchAnswer) MarshalJSONTo(out *jsontext.Encoder) error {
	err := errors.Join(out.WriteToken(jsontext.BeginObject), out.WriteToken(jsontext.String("items")),
		out.WriteToken(jsontext.BeginArray))
	doc, written, items := new(wire.BatchOutcome), new(wire.Reservation), a.items
	for r, refused := range a.outcomes {
		*written = r.Reservation
		*doc, items = a.request.outcomeDocument(&items[0], written, refused), items[1:]
		err = cmp.Or(err, json.MarshalEncode(out, doc))
	}
	return errors.Join(err, out.WriteToken(jsontext.EndArray), out.WriteToken(jsontext.EndObject))
}

func prepareItems(call *service.Call, items []wire.BatchItem) ([]reservations.Pending, error) {
	// Otherwise each ID that this node does not know would wait for a commit of its own.
	if slices.ContainsFunc(items, func(item wire.BatchItem) bool { return item.Book == nil }) {
		if _, err := call.Prepare(service.Freshness{Strong: true}); err != nil {
			return nil, err
		}
	}
	writes, calls := make([]reservations.Pending, len(items)), make([]service.Call, len(items))
	for i := range items {
		calls[i] = *call
		calls[i].Key, calls[i].IfMatch = items[i].Key, items[i].IfVersion
		writes[i] = prepareItem(&calls[i], &items[i])
	}
	return writes, nil
}

// prepareItem does for an item what its single route does for a request.
func prepareItem(call *service.Call, item *wire.BatchItem) reservations.Pending {
	row, err := rowOf(item)
	if err == nil && row != Book { // The batch's own row is for those who may book.
		err = cmp.Or(service.CheckID("id", item.ID), call.Authorize(row.Permission, item.ID))
	}
	switch {
	case err != nil:
		return reservations.Refused(err)
	case row == Book:
		return reservations.PrepareBooking(call, item.ID, item.Book)
	case row == Change:
		return reservations.PrepareChange(call, item.ID, item.Change)
	case row == Keep:
		return reservations.PrepareKeep(call, item.ID, item.Keep)
	}
	return reservations.PrepareCancel(call, item.ID, item.Cancel.By == "venue")
}

// rowOf returns the operation that an item stands for.
func rowOf(item *wire.BatchItem) (*Operation, error) {
	rows := [...]*Operation{Book, Change, Cancel, Keep}
	given := [...]bool{item.Book != nil, item.Change != nil, item.Cancel != nil, item.Keep != nil}
	first := slices.Index(given[:], true)
	switch {
	case first < 0 || slices.Contains(given[first+1:], true):
		return nil, reason.ItemNeedsOneAction()
	case item.Key == "" && (item.Book == nil || item.ID == ""):
		return nil, reason.ItemNeedsKey()
	case len(item.Key) > service.MaxKeyBytes:
		return nil, reason.KeyTooLong(service.MaxKeyBytes)
	case item.Cancel != nil && !slices.Contains([]string{"", "guest", "venue"}, item.Cancel.By):
		return nil, reason.NotOneOf("by", []string{"venue", "guest"})
	}
	return rows[first], nil
}

func (r *Request) outcomeDocument(item *wire.BatchItem, written *wire.Reservation, err error) wire.BatchOutcome {
	if err != nil {
		problem, _ := r.Server.Problem("/v1/batches", err)
		return wire.BatchOutcome{Status: problem.Status, Problem: problem}
	}
	doc := wire.BatchOutcome{Status: fasthttp.StatusOK, Reservation: written}
	if item.Book != nil {
		doc.Status = fasthttp.StatusCreated
	}
	return doc
}

// groupAction handles an operation on the group of the reservation that the path's ID names.
func groupAction(do func(*service.Call, string) ([]reservations.Reservation, error)) Handler {
	return func(r *Request) error { return r.answerGroup(do(&r.Call, r.id())) }
}

func (r *Request) answerGroup(members []reservations.Reservation, err error) error {
	group := wire.Group{ID: r.id(), Reservations: reservations.Documents(members)}
	if len(members) > 0 {
		group.ID = cmp.Or(members[0].GroupID, group.ID)
	}
	return r.answerOK(&group, err)
}

func payGroup(r *Request, given *wire.Notice) error {
	return r.answerGroup(payments.PayGroup(&r.Call, r.id(), given))
}

func cancelGroup(r *Request) error {
	byVenue := r.choice("by", false, "venue", "guest")
	if err := r.Err(); err != nil {
		return err
	}
	return r.answerGroup(reservations.CancelGroup(&r.Call, r.id(), byVenue))
}
