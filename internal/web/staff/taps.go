package staff

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/guests"
	"github.com/maitred/maitred/internal/service/op"
	"github.com/maitred/maitred/internal/service/payments"
	"github.com/maitred/maitred/internal/service/reservations"
	"github.com/maitred/maitred/internal/service/venues"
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
	// quoteAt is set, and nothing is done, if staff must first see what the act does to the bill.
	quoteAt string
}

// tap carries out a button's act, and then goes back to the page or shows it with the refusal.
func (v *visit) tap(do func(*act) (reservations.Reservation, error), show func(*toast) error) error {
	a := &act{override: v.Posted("override") != ""}
	a.verb, a.subject, a.tables = sheet.ParseAct(v.Posted("act"))
	a.tables = append(a.tables, v.Values("table")...)
	// One form has every row's buttons.
	v.Call.Key += " " + v.Posted("act")
	r, err := do(a)
	if v.Refused(err) {
		refused := v.toastOfRefusal(a, err)
		v.Problem = ""
		return show(refused)
	}
	if err != nil {
		return err
	}
	if a.quoteAt != "" {
		return v.Redirect(web.Query(a.quoteAt, "date", v.Value("date")))
	}
	left := strings.Join(a.left, "\t")
	return v.Redirect(web.Query(v.path(""), "date", v.Value("date"), "did", a.verb, "who", r.ID, "from", left))
}

func (v *visit) toastOfRefusal(a *act, err error) *toast {
	s, code := &toast{Text: v.Problem, Refused: true}, web.CodeOf(err)
	switch code {
	case refusal.VersionMismatch:
		s.Text = "Somebody else changed this booking meanwhile. Check it, and save again."
	case refusal.WrongStatus:
		s.Text = "This booking has moved on, so nothing was done. The page shows how it stands."
	case refusal.KeyReused:
		s.Text = "This form had been sent already. Check the sheet before you send it again."
	case refusal.Closed:
		s.Text = "The restaurant is closed at that time."
	}
	if more, ok := errors.AsType[*reservations.Explained](err); ok && len(more.Alternatives) > 0 {
		slices.SortFunc(more.Alternatives, func(a, b reservations.OpenTime) int { return a.Start.Compare(b.Start) })
		var times []string
		for _, open := range more.Alternatives {
			times = append(times, web.Format(open.Start, "Mon 15:04"))
		}
		if a.verb != "walk-in" {
			s.Text += " Still open: " + strings.Join(times, ", ") + "."
		}
	}
	limit := code == refusal.SoldOut || code == refusal.Closed || code == refusal.PartyTooLarge
	overridable := []string{"walk-in", "seat-now", "seat", "move", "undo", "unfinish", "extend"}
	if limit && !v.venue.Hotel && slices.Contains(overridable, a.verb) {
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
func (v *visit) tableAct(a *act) (reservations.Reservation, error) {
	asked := &wire.Booking{
		RestaurantID: v.venue.ID, Party: v.Int("size", 0), Source: wire.SourcePhone,
		Guest: v.guest(), Notes: v.Value("notes"), Occasion: v.Value("occasion"),
	}
	book, operation := reservations.Wait, op.Wait
	switch a.verb {
	case "walk-in":
		a.subject = cmp.Or(a.subject, v.Value("size"))
		size, _ := strconv.Atoi(a.subject) // The service refuses zero.
		return v.walkIn(&wire.Booking{Party: size, Guest: wire.Guest{Name: "Walk-in"}, Override: a.override})
	case "seat-now":
		return v.seatFromDoor(a)
	case "book":
		asked.Start = v.Value("start")
		if asked.Start == "" {
			return reservations.Reservation{}, reason.ChooseTime()
		}
		operation = op.Book
		book = func(call *service.Call, asked *wire.Booking) (reservations.Reservation, error) {
			return reservations.Book(call, "", asked)
		}
	case "wait":
		asked.Source = wire.SourceWalkIn
	case "wait-for":
		if v.Value("earliest") == "" {
			return reservations.Reservation{}, reason.ChooseEarliest()
		}
		asked.Start, asked.Latest = window(v.Value("for"), v.Value("earliest"), cmp.Or(v.Value("latest"), v.Value("earliest")))
	default:
		return v.bookingAct(a)
	}
	if err := v.Authorize(operation, ""); err != nil {
		return reservations.Reservation{}, err
	}
	return book(v.Call, asked)
}

// window returns two wall times. The second is on the next day if it would come before the first.
func window(date, earliest, latest string) (from, to string) {
	from = date + "T" + earliest
	if latest < earliest {
		date = web.AddDays(date, 1)
	}
	return from, date + "T" + latest
}

func (v *visit) guest() wire.Guest {
	return wire.Guest{Name: v.Value("name"), Phone: v.Value("phone"), Email: v.Value("email")}
}

// walkIn seats a party, and names the table that the sheet then suggests for it.
func (v *visit) walkIn(asked *wire.Booking) (reservations.Reservation, error) {
	if err := v.Authorize(op.Book, ""); err != nil {
		return reservations.Reservation{}, err
	}
	asked.RestaurantID, asked.Source = v.venue.ID, wire.SourceWalkIn
	r, err := reservations.Book(v.Call, "", asked)
	if err != nil {
		return r, err
	}
	// The party is seated whether or not this works, and the sheet shows which.
	today, _ := venues.ReadSheet(v.Call, v.venue.ID, 0, "")
	suggested := func(p reservations.Reservation) bool { return p.ID == r.ID && len(p.SuggestedTables) > 0 }
	if i := slices.IndexFunc(today.Parties, suggested); i >= 0 {
		v.Call.Key += " table"
		_, _ = reservations.Change(v.Call, r.ID, &wire.Change{Tables: today.Parties[i].SuggestedTables})
	}
	return r, nil
}

// seatFromDoor seats a waiting party before the book has a table for it, as when one is cleared within a quarter hour.
// It becomes a walk-in, and only then leaves the list. A repeat of the tap finishes what the first began.
func (v *visit) seatFromDoor(a *act) (reservations.Reservation, error) {
	waiting, err := v.reservation(op.Cancel, a.subject)
	if err != nil {
		return waiting, err
	}
	if waiting.Status != wire.StatusWaiting {
		return waiting, reason.NoLongerWaiting()
	}
	seated, err := v.walkIn(&wire.Booking{
		Party: waiting.Party, Guest: waiting.Guest, Notes: waiting.Notes, Occasion: waiting.Occasion, Override: a.override,
	})
	if err == nil {
		v.Call.Key += " off the list"
		_, err = reservations.Cancel(v.Call, waiting.ID, true)
	}
	return seated, err
}

// verb is something that can be done to a reservation, with the right that it needs.
type verb struct {
	needs *op.Operation
	do    func(r reservations.Reservation) (reservations.Reservation, error)
}

// bookingAct does something to a table or a stay that exists.
func (v *visit) bookingAct(a *act) (reservations.Reservation, error) {
	type doc = reservations.Reservation
	call, id := v.Call, a.subject
	seating := &wire.Seating{Tables: a.tables, Override: a.override}
	change := func(c wire.Change) (doc, error) {
		c.Source, c.Override = wire.SourcePhone, a.override
		return reservations.Change(call, id, &c)
	}
	chosen, known := map[string]verb{
		"seat":     {op.Arrive, func(doc) (doc, error) { return reservations.Arrive(call, id, seating) }},
		"finish":   {op.Complete, func(doc) (doc, error) { return reservations.Complete(call, id) }},
		"no-show":  {op.MarkNoShow, func(doc) (doc, error) { return reservations.MarkNoShow(call, id) }},
		"undo":     {op.UndoNoShow, func(doc) (doc, error) { return reservations.UndoNoShow(call, id, seating) }},
		"unseat":   {op.UndoArrive, func(doc) (doc, error) { return reservations.UndoArrive(call, id) }},
		"unfinish": {op.UndoComplete, func(doc) (doc, error) { return reservations.UndoComplete(call, id, seating) }},
		"unassign": {op.Change, func(doc) (doc, error) { return change(wire.Change{Tables: []string{}}) }},
		"confirm":  {op.Confirm, func(doc) (doc, error) { return reservations.Confirm(call, id) }},
		"accept":   {op.Keep, func(doc) (doc, error) { return reservations.Keep(call, id, &wire.Details{}) }},
		"waive":    {op.WaiveFee, func(doc) (doc, error) { return payments.WaiveFee(call, id) }},
		"cancel":   {op.Cancel, func(doc) (doc, error) { return reservations.Cancel(call, id, true) }},
		"release":  {op.Cancel, func(doc) (doc, error) { return reservations.Cancel(call, id, false) }},
		"edit":     {op.Change, func(doc) (doc, error) { return reservations.Change(call, id, v.tableEdit()) }},
		"move": {op.Change, func(r doc) (doc, error) {
			a.left = r.Tables
			if a.tables == nil {
				return r, reason.ChooseTables()
			}
			return change(wire.Change{Tables: a.tables})
		}},
		// The button names the new end in place of a table.
		"extend": {op.Change, func(doc) (doc, error) { return change(wire.Change{End: cmp.Or(a.tables...)}) }},
		"note": {op.GetReservation, func(r doc) (doc, error) {
			if err := v.Authorize(op.NoteGuest, v.venue.ID); err != nil {
				return r, err
			}
			_, err := guests.Note(call, v.venue.ID, id, &wire.GuestNotes{Notes: new(v.Value("guest_notes"))})
			return r, err
		}},
	}[a.verb]
	if !known {
		return doc{}, reason.NoSuchButton()
	}
	r, err := v.reservation(chosen.needs, id)
	if err != nil {
		return r, err
	}
	if v.mustQuote(a.verb, r) {
		a.quoteAt = pageOf(r) + "/end/" + a.verb
		return r, nil
	}
	return chosen.do(r)
}

// tableEdit leaves out a time or size that is as it was shown, since naming either plans the table afresh.
func (v *visit) tableEdit() *wire.Change {
	change := &wire.Change{Details: wire.Details{
		Guest: new(v.guest()), Notes: new(v.Value("notes")), Occasion: new(v.Value("occasion")),
	}}
	if v.Value("start") != v.Value("shown_start") {
		change.Start, change.Source = v.Value("start"), wire.SourcePhone
	}
	if v.Value("size") != v.Value("shown_size") {
		change.Party, change.Source = new(v.Int("size", 0)), wire.SourcePhone
	}
	return change
}
