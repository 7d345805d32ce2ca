package linked

import (
	"crypto/subtle"
	"net/url"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/internal/ical"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/hotel"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/words"
)

// Calendar is a linked calendar's document, with what a page needs besides.
type Calendar struct {
	wire.LinkedCalendar
	// LastRead is ReadAt on the hotel's clock.
	LastRead time.Time
}

// NeedsALook reports whether a manager has something to do about it.
func (c Calendar) NeedsALook() bool { return c.Problem != "" || len(c.Clashes) > 0 }

// exchanges reads the links of a hotel that pass a test.
func exchanges(
	call *service.Call, hotelID string, passes func(*fsm.LinkedCalendar) bool,
) (r *hotel.Rules, found []*hotel.Exchange, err error) {
	entry, err := call.Venue(service.Hotels, hotelID)
	if err != nil {
		return nil, nil, err
	}
	err = call.View(func(state *fsm.State) {
		ledger := state.Ledger(hotelID)
		for _, link := range ledger.Links() {
			if passes(link) {
				found = append(found, entry.Hotel.Exchange(ledger, link, call.Now()))
			}
		}
	})
	return entry.Hotel, found, err
}

// exchange is exchanges for a test that one link at most can pass.
func exchange(call *service.Call, hotelID string, passes func(*fsm.LinkedCalendar) bool) (*hotel.Rules, *hotel.Exchange, error) {
	r, found, err := exchanges(call, hotelID, passes)
	if err != nil {
		return nil, nil, err
	}
	if len(found) == 0 {
		return nil, nil, reason.NoSuchLinked()
	}
	return r, found[0], nil
}

func (ref Ref) names(link *fsm.LinkedCalendar) bool { return link.ID == ref.ID }

// Get returns one linked calendar.
func Get(call *service.Call, ref Ref) (Calendar, error) {
	r, x, err := exchange(call, ref.HotelID, ref.names)
	if err != nil {
		return Calendar{}, err
	}
	return describe(r, x), nil
}

// List returns a page of a hotel's linked calendars.
func List(call *service.Call, hotelID string, paging service.Paging) (page wire.Page[Calendar], err error) {
	err = call.ReadInTurn(hotelID, func() error {
		r, found, err := exchanges(call, hotelID, func(link *fsm.LinkedCalendar) bool { return uint64(link.Slot) > paging.After })
		for _, x := range found {
			if service.EndsBefore(&page, paging, uint64(x.Link.Slot)) {
				break
			}
			page.Items = append(page.Items, describe(r, x))
		}
		return err
	})
	return page, err
}

func describe(r *hotel.Rules, x *hotel.Exchange) Calendar {
	link := x.Link
	address, _ := url.Parse(link.URL) // It was checked when it was stored.
	c := Calendar{LinkedCalendar: wire.LinkedCalendar{
		ID: link.ID, RoomID: x.Room().ID, Name: link.Name,
		Host: address.Host, BookingsOnly: link.BookingsOnly, State: stateOf(link),
		Taken: nightRuns(x.Taken()), Clashes: nightRuns(x.Clashes()),
	}}
	if link.Secret == "" {
		c.Problem = words.ForPrograms(reason.LinkedExportRevoked())
	} else {
		c.ExportPath = "/v1/hotels/" + r.Venue.ID + "/ical/" + fileName(link)
	}
	if link.Problem != nil {
		c.Problem = words.ForPrograms(link.Problem)
	}
	if link.ReadAt != 0 {
		c.ReadAt = r.Zone.Format(link.ReadAt)
		c.LastRead = r.Zone.Local(link.ReadAt)
	}
	return c
}

func stateOf(link *fsm.LinkedCalendar) string {
	switch {
	case link.URL == "":
		return wire.LinkExportOnly
	case link.TriedAt == 0:
		return wire.LinkPending
	case link.Problem == nil:
		return wire.LinkOK
	case link.Problem.Reason == reason.ICalEmpty().Reason:
		return wire.LinkEmpty
	}
	return wire.LinkFailing
}

func nightRuns(runs []hotel.Nights) (docs []wire.NightRun) {
	for _, run := range runs {
		docs = append(docs, wire.NightRun{From: rules.FormatDay(run.From), To: rules.FormatDay(run.To)})
	}
	return docs
}

// fileName ends in .ics, as some sites insist.
func fileName(link *fsm.LinkedCalendar) string { return link.Secret + ".ics" }

// Export returns the iCal file with a secret name: the nights that one site must not sell.
func Export(call *service.Call, hotelID, file string) (string, error) {
	r, x, err := exchange(call, hotelID, func(link *fsm.LinkedCalendar) bool {
		return link.Secret != "" && subtle.ConstantTimeCompare([]byte(fileName(link)), []byte(file)) == 1
	})
	if err != nil {
		return "", err
	}
	return ical.Write(r.Venue.Name+": "+x.Room().Name, ical.Tag(x.Link.Secret), x.Closed(), time.Unix(call.Now(), 0)), nil
}
