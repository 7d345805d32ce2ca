package staff

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/web"
	"github.com/maitred/maitred/internal/web/sheet"
)

// act is what a button asks for. Its subject is a reservation's ID, or the size of a walk-in.
type act struct {
	verb, subject string
	tables        []string
	override      bool
	// left is set to the tables that the party had before.
	left []string
}

// tap carries out a button's act, and then goes back to the page or shows it with the refusal.
func (v *visit) tap(do func(*act) (wire.Reservation, error), show func(*said) error) error {
	a := &act{override: v.Posted("override") != ""}
	a.verb, a.subject, a.tables = sheet.ParseAct(v.Posted("act"))
	a.tables = append(a.tables, v.Values("table")...)
	// One form has every row's buttons.
	v.Call.Key += " " + v.Posted("act")
	r, err := do(a)
	if v.Refused(err) {
		refused := v.saidOfRefusal(a, err)
		v.Problem = ""
		return show(refused)
	}
	if err != nil {
		return err
	}
	return v.Redirect(web.Query(v.path(""), "date", v.Value("date"), "did", a.verb, "who", r.ID, "from", strings.Join(a.left, "\t")))
}

func (v *visit) saidOfRefusal(a *act, err error) *said {
	s, code := &said{Text: readable(v.Problem), Refused: true}, web.CodeOf(err)
	switch code {
	case refusal.VersionMismatch:
		s.Text = "Somebody else changed this booking meanwhile. Check it, and save again."
	case refusal.WrongStatus:
		s.Text = "This booking has moved on, so nothing was done. The page shows how it stands."
	case refusal.Code(wire.CodeKeyReused):
		s.Text = "This form had been sent already. Check the sheet before you send it again."
	case refusal.Closed:
		s.Text = "The restaurant is closed at that time."
	}
	if more, ok := errors.AsType[*service.Explained](err); ok && len(more.Alternatives) > 0 {
		slices.SortFunc(more.Alternatives, func(a, b wire.OpenTime) int { return cmp.Compare(a.Start, b.Start) })
		var times []string
		for _, open := range more.Alternatives {
			times = append(times, web.Format(open.Start, "Mon 15:04"))
		}
		if a.verb != "walk-in" {
			s.Text += " Still open: " + strings.Join(times, ", ") + "."
		}
	}
	limit := code == refusal.SoldOut || code == refusal.Closed || code == refusal.PartyTooLarge
	if limit && !v.house.Hotel && slices.Contains([]string{"walk-in", "seat-now", "seat", "move", "undo", "unfinish", "extend"}, a.verb) {
		s.Button, s.Act, s.Override = "Do it anyway", sheet.Act(a.verb, a.subject, a.tables...), true
		switch a.verb {
		case "seat":
			s.Link, s.Href = "Choose a table", web.Query("", "date", v.Value("date"), "party", a.subject)
		case "walk-in":
			s.Link, s.Href = "Add to the waitlist", web.Query("", "date", v.Value("date"), "panel", "wait", "size", a.subject)
		}
	}
	return s
}

// tableAct does what the tablet's buttons ask.
func (v *visit) tableAct(a *act) (wire.Reservation, error) {
	asked := &wire.Booking{
		RestaurantID: v.house.ID, Party: v.Int("size", 0), Source: wire.SourcePhone,
		Guest: v.guest(), Notes: v.Value("notes"), Occasion: v.Value("occasion"),
	}
	book, operation := v.svc.Wait, service.Operation("POST /v1/waitlist")
	switch a.verb {
	case "walk-in":
		a.subject = cmp.Or(a.subject, v.Value("size"))
		size, _ := strconv.Atoi(a.subject) // The service refuses zero.
		return v.walkIn(&wire.Booking{Party: size, Guest: wire.Guest{Name: "Walk-in"}, Override: a.override})
	case "seat-now":
		return v.seatFromDoor(a)
	case "book":
		if asked.Start = v.Value("start"); asked.Start == "" {
			return wire.Reservation{}, rules.Invalid("choose a time; one that has just been taken is no longer listed")
		}
		operation = "POST /v1/reservations"
		book = func(call *service.Call, asked *wire.Booking) (wire.Reservation, error) {
			return v.svc.Book(call, "", asked)
		}
	case "wait":
		asked.Source = wire.SourceWalkIn
	case "wait-for":
		if v.Value("earliest") == "" {
			return wire.Reservation{}, rules.Invalid("say from when the party could come")
		}
		asked.Start, asked.Latest = window(v.Value("for"), v.Value("earliest"), cmp.Or(v.Value("latest"), v.Value("earliest")))
	default:
		return v.bookingAct(a)
	}
	if err := v.Authorize(operation, ""); err != nil {
		return wire.Reservation{}, err
	}
	return book(v.Call, asked)
}

// window returns two wall times. The second is on the next day if it would come before the first.
func window(date, earliest, latest string) (from, to string) {
	if from = date + "T" + earliest; latest < earliest {
		date = web.AddDays(date, 1)
	}
	return from, date + "T" + latest
}

func (v *visit) guest() wire.Guest {
	return wire.Guest{Name: v.Value("name"), Phone: v.Value("phone"), Email: v.Value("email")}
}

// walkIn seats a party, and names the table that the sheet then suggests for it.
func (v *visit) walkIn(asked *wire.Booking) (wire.Reservation, error) {
	if err := v.Authorize("POST /v1/reservations", ""); err != nil {
		return wire.Reservation{}, err
	}
	asked.RestaurantID, asked.Source = v.house.ID, wire.SourceWalkIn
	r, err := v.svc.Book(v.Call, "", asked)
	if err != nil {
		return r, err
	}
	// The party is seated whether or not this works, and the sheet shows which.
	today, _ := v.svc.Sheet(v.house.ID, 0, "")
	if i := slices.IndexFunc(today.Parties, func(p wire.Reservation) bool { return p.ID == r.ID && len(p.SuggestedTables) > 0 }); i >= 0 {
		v.Call.Key += " table"
		_, _ = v.svc.Change(v.Call, r.ID, &wire.Change{Tables: today.Parties[i].SuggestedTables})
	}
	return r, nil
}

// seatFromDoor seats a waiting party before the book has a table for it, as when one is cleared within a quarter hour.
// It becomes a walk-in, and only then leaves the list. A repeat of the tap finishes what the first began.
func (v *visit) seatFromDoor(a *act) (wire.Reservation, error) {
	waiting, err := v.reservation("DELETE /v1/reservations/{id}", a.subject)
	if err != nil {
		return waiting, err
	}
	if waiting.Status != wire.StatusWaiting {
		return waiting, refusal.New(refusal.WrongStatus, "the party is no longer waiting")
	}
	seated, err := v.walkIn(&wire.Booking{Party: waiting.Party, Guest: waiting.Guest, Notes: waiting.Notes, Occasion: waiting.Occasion, Override: a.override})
	if err == nil {
		v.Call.Key += " off the list"
		_, err = v.svc.Cancel(v.Call, waiting.ID, true)
	}
	return seated, err
}

// verb is something that can be done to a reservation, with the right that it needs.
type verb struct {
	needs service.Operation
	do    func(r wire.Reservation) (wire.Reservation, error)
}

// bookingAct does something to a table or a stay that exists.
func (v *visit) bookingAct(a *act) (wire.Reservation, error) {
	const post, patch = "POST /v1/reservations/{id}/", "PATCH /v1/reservations/{id}"
	type doc = wire.Reservation
	svc, call, id := v.svc, v.Call, a.subject
	seating := &wire.Seating{Tables: a.tables, Override: a.override}
	change := func(c wire.Change) (doc, error) {
		c.Source, c.Override = wire.SourcePhone, a.override
		return svc.Change(call, id, &c)
	}
	chosen, known := map[string]verb{
		"seat":     {post + "arrive", func(doc) (doc, error) { return svc.Arrive(call, id, seating) }},
		"finish":   {post + "complete", func(doc) (doc, error) { return svc.Complete(call, id) }},
		"no-show":  {post + "no-show", func(doc) (doc, error) { return svc.MarkNoShow(call, id) }},
		"undo":     {post + "undo-no-show", func(doc) (doc, error) { return svc.UndoNoShow(call, id, seating) }},
		"unseat":   {post + "undo-arrive", func(doc) (doc, error) { return svc.UndoArrive(call, id) }},
		"unfinish": {post + "undo-complete", func(doc) (doc, error) { return svc.UndoComplete(call, id, seating) }},
		"unassign": {patch, func(doc) (doc, error) { return change(wire.Change{Tables: []string{}}) }},
		"confirm":  {post + "confirm", func(doc) (doc, error) { return svc.Confirm(call, id) }},
		"accept":   {post + "book", func(doc) (doc, error) { return svc.Keep(call, id, &wire.Details{}) }},
		"waive":    {post + "waive-fee", func(doc) (doc, error) { return svc.WaiveFee(call, id) }},
		"cancel":   {"DELETE /v1/reservations/{id}", func(doc) (doc, error) { return svc.Cancel(call, id, true) }},
		"release":  {"DELETE /v1/reservations/{id}", func(doc) (doc, error) { return svc.Cancel(call, id, false) }},
		"edit":     {patch, func(doc) (doc, error) { return svc.Change(call, id, v.tableEdit()) }},
		"move": {patch, func(r doc) (doc, error) {
			if a.left = r.Tables; a.tables == nil {
				return r, rules.Invalid("choose the tables")
			}
			return change(wire.Change{Tables: a.tables})
		}},
		// The button names the end that it saw, in place of a table, so a repeat asks for the same.
		"extend": {patch, func(doc) (doc, error) {
			end, _ := time.Parse(time.RFC3339, cmp.Or(a.tables...))
			return change(wire.Change{End: end.Add(15 * time.Minute).Format(time.RFC3339)})
		}},
		"note": {readReservation, func(r doc) (doc, error) {
			if err := v.Authorize("PATCH /v1/venues/{id}/guests/{guest}", v.house.ID); err != nil {
				return r, err
			}
			_, err := svc.NoteGuest(call, v.house.ID, id, &wire.GuestNotes{Notes: new(v.Value("guest_notes"))})
			return r, err
		}},
	}[a.verb]
	if !known {
		return doc{}, rules.Invalid("this page has no such button; reload it")
	}
	r, err := v.reservation(chosen.needs, id)
	if err != nil {
		return r, err
	}
	return chosen.do(r)
}

// tableEdit leaves out a time or size that is as it was shown, since naming either plans the table afresh.
func (v *visit) tableEdit() *wire.Change {
	change := &wire.Change{Details: wire.Details{Guest: new(v.guest()), Notes: new(v.Value("notes")), Occasion: new(v.Value("occasion"))}}
	if v.Value("start") != v.Value("shown_start") {
		change.Start, change.Source = v.Value("start"), wire.SourcePhone
	}
	if v.Value("size") != v.Value("shown_size") {
		change.Party, change.Source = new(v.Int("size", 0)), wire.SourcePhone
	}
	return change
}
