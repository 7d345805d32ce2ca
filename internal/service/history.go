package service

import (
	"slices"
	"strconv"
	"strings"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/rules"
)

// History lists who did what to a reservation, oldest first.
func (s *Service) History(call *Call, id string, paging Paging) (page wire.Page[wire.HistoryEntry], err error) {
	found, err := s.locate(id, func(state *fsm.State, live *sighting) { live.steps = state.Record(live.Reservation).Steps })
	if err != nil {
		return page, err
	}
	zone, err := s.zone(found.Venue)
	if err != nil {
		return page, err
	}
	// Each event holds the terms that it replaced, so the story is told backwards from the present.
	terms := &found.Reservation.Terms
	for _, step := range slices.Backward(found.steps) {
		event := &step.Event
		if event.Version <= paging.After {
			break
		}
		if last := paging.After + uint64(paging.Limit); event.Version <= last {
			if !call.can(seeAsStaff, found.Venue.ID) {
				event.Actor = ""
			}
			page.Items = append(page.Items, historyEntry(event, terms, zone))
		} else {
			page.Next = cursor(last)
		}
		if event.Before != nil {
			terms = event.Before
		}
	}
	slices.Reverse(page.Items)
	return page, nil
}

func historyEntry(event *booking.Event, after *booking.Terms, zone rules.Zone) wire.HistoryEntry {
	entry := wire.HistoryEntry{
		Version: event.Version, At: zone.Format(event.At), By: event.Actor, Action: event.Action.String(), Status: event.Status.String(),
		Override: event.Override,
	}
	if event.Before != nil {
		before := termsAsText(event.Before, zone)
		for i, field := range termsAsText(after, zone) {
			if field.To != before[i].To {
				field.From = before[i].To
				entry.Changes = append(entry.Changes, field)
			}
		}
	}
	if event.Edited {
		entry.Changes = append(entry.Changes, wire.FieldChange{Field: "details"})
	}
	return entry
}

func termsAsText(t *booking.Terms, zone rules.Zone) []wire.FieldChange {
	party := wire.FieldChange{Field: "party", To: strconv.Itoa(t.Party)}
	if t.Stay == nil {
		return []wire.FieldChange{
			{Field: "start", To: zone.Format(t.Start)}, {Field: "end", To: zone.Format(t.End)},
			party, {Field: "tables", To: strings.Join(t.Tables, ", ")},
		}
	}
	return []wire.FieldChange{
		{Field: "start_date", To: rules.FormatDay(t.Day)}, {Field: "end_date", To: rules.FormatDay(t.Departure())},
		{Field: "room_id", To: t.Stay.RoomID}, {Field: "qty", To: strconv.Itoa(t.Stay.Quantity)},
		party, {Field: "total", To: strconv.FormatInt(t.Total(), 10)},
	}
}
