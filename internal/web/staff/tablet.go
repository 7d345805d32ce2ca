package staff

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/events"
	"github.com/maitred/maitred/internal/service/guests"
	"github.com/maitred/maitred/internal/service/op"
	"github.com/maitred/maitred/internal/service/reservations"
	"github.com/maitred/maitred/internal/service/venues"
	"github.com/maitred/maitred/internal/web"
	"github.com/maitred/maitred/internal/web/sheet"
)

// live is what a page that keeps itself up to date has.
type live struct {
	days
	// Pinned is the date in the address. Without one the page moves on with the day.
	Pinned string
	// Seq is the last event that the page reflects, and Clock the time at which it did.
	Seq   uint64
	Clock string
	Toast *toast
	// ToSettle counts the venue's bookings whose money waits for staff.
	ToSettle int
}

// toast is the outcome of a tap, and what can be done about it.
type toast struct {
	Text    string
	Refused bool
	// Button sends Act, with Override if that is set. Link leads to Href.
	Button, Act string
	Override    bool
	Link, Href  string
}

// live must come before the reading of what the page shows, or a change between the two would be missed.
func (v *visit) live(day venue.Day) live {
	page := live{days: v.daysAround(day), Pinned: v.Value("date"), Seq: events.Last(v.Call), Clock: v.clock(v.venue.Now)}
	page.ToSettle, _ = reservations.CountNeedingStaff(v.Call, v.venue.ID) // If the state cannot be read, the page fails anyway.
	return page
}

func (v *visit) clock(instant int64) string { return web.Clock(v.venue.Zone.Local(instant)) }

// tabletPage is the sheet, and the one panel that is open beside it.
type tabletPage struct {
	live
	*sheet.View
	Blocks []venues.Block
	Paused bool
	Panel  string
	// Form has what was typed, for a page that answers a form.
	Form  func(name string) string
	Sizes []string
	Phone *phonePanel
	Party *partyPanel
}

type phonePanel struct {
	Size  int
	Day   time.Time
	Date  string
	Times []reservations.OpenTime
}

type partyPanel struct {
	*sheet.Party
	// Live means that it has, or is waiting for, a table.
	Live    bool
	Choices []sheet.Choice
	Guest   *wire.KnownGuest
	History []reservations.Step
}

func (v *visit) tablet() error {
	if v.HTTP.IsPost() {
		return v.tap(v.tableAct, v.showTablet)
	}
	return v.showTablet(nil)
}

func (v *visit) showTablet(refused *toast) error {
	day, err := v.day("date")
	if err != nil {
		return err
	}
	page := &tabletPage{live: v.live(day), Panel: v.Value("panel"), Form: v.Value}
	page.Sizes = strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12")
	parties, badSheet := venues.ReadSheet(v.Call, v.venue.ID, day, "")
	doc, badDoc := venues.Restaurant(v.Call, v.venue.ID)
	if err := cmp.Or(badSheet, badDoc); err != nil {
		return err
	}
	page.View = sheet.New(&parties, v.venue.Now, v.clock)
	page.Pin, page.Paused, page.Blocks = page.Pinned, doc.OnlinePaused, parties.Blocks
	switch id := v.Value("party"); {
	case id != "":
		page.Panel = "party"
		page.Party, err = v.partyPanel(page.View, id)
	case page.Panel == "phone":
		page.Phone, err = v.phonePanel(day)
	}
	if err != nil {
		return err
	}
	page.Toast = refused
	if refused == nil {
		page.Toast = v.toastOfTap(v.tableInWords)
	}
	return v.show("tablet", web.Format(page.Day, "Mon 2 Jan"), page)
}

func (v *visit) phonePanel(day venue.Day) (*phonePanel, error) {
	if asked, refusal := rules.ParseDay("for", v.Value("for")); refusal == nil {
		day = asked
	}
	panel := &phonePanel{Size: v.Int("size", 2), Day: rules.Date(day), Date: rules.FormatDay(day)}
	if panel.Size < 1 || panel.Size > restaurant.MaxParty {
		return panel, nil
	}
	times, err := venues.Availability(v.Call, v.venue.ID, day, restaurant.Ask{Party: panel.Size, Source: booking.Phone})
	panel.Times = times
	return panel, err
}

// reservation returns one of this venue's, if the visitor has a right to it.
func (v *visit) reservation(operation *op.Operation, id string) (reservations.Reservation, error) {
	if err := v.Authorize(operation, id); err != nil {
		return reservations.Reservation{}, err
	}
	r, err := reservations.Get(v.Call, id)
	if err == nil && cmp.Or(r.RestaurantID, r.HotelID) != v.venue.ID {
		return reservations.Reservation{}, notFound()
	}
	return r, err
}

func (v *visit) partyPanel(view *sheet.View, id string) (*partyPanel, error) {
	r, err := v.reservation(op.GetReservation, id)
	if err != nil {
		return nil, err
	}
	status, _ := booking.ParseStatus(r.Status)
	panel := &partyPanel{Party: view.Find(id), Live: status.Active()}
	if panel.Party == nil {
		panel.Party = sheet.Describe(&r, v.venue.Now)
	}
	if panel.Live && status != booking.Waiting {
		panel.Choices = view.Choices(panel.Party)
	}
	if r.Guest.Phone != "" || r.Guest.Email != "" {
		guest, err := guests.Get(v.Call, v.venue.ID, id)
		if err != nil {
			return nil, err
		}
		panel.Guest = &guest
	}
	history, err := reservations.History(v.Call, id, service.Paging{Limit: wire.MaxPageSize})
	panel.History = history.Items
	return panel, err
}

// toastOfTap words the tap that led here from the booking as it stands, so an address cannot put words on the page.
func (v *visit) toastOfTap(words func(*reservations.Reservation) string) *toast {
	if v.Value("did") == "" {
		return nil
	}
	r, err := v.reservation(op.GetReservation, v.Value("who"))
	if err != nil {
		return nil
	}
	s := &toast{Text: words(&r), Act: v.undo(&r)}
	if s.Act != "" {
		s.Button = "Undo"
	}
	due := sheet.DueOf(r)
	if request, _ := v.paymentRequest(r, nil); request != nil && r.Status == wire.StatusReserved {
		s.Text, s.Link, s.Href = s.Text+" "+request.Text, "Open the bill", billOf(r)
	} else if due.Tone == "warn" || due.Tone == "bad" {
		s.Text, s.Link, s.Href = s.Text+" "+due.Text+".", "Open the bill", billOf(r)
	}
	return s
}

// undo returns the act that takes back the tap that led here, if there is one.
func (v *visit) undo(r *reservations.Reservation) string {
	status, _ := booking.ParseStatus(r.Status)
	switch did := v.Value("did"); {
	case did == "no-show" && status == booking.NoShow:
		return sheet.Act("undo", r.ID)
	case did == "finish" && status == booking.Completed:
		return sheet.Act("unfinish", r.ID)
	case did == "seat" && status == booking.Arrived:
		return sheet.Act("unseat", r.ID)
	case did == "walk-in" && status == booking.Arrived && r.Source == wire.SourceWalkIn:
		return sheet.Act("cancel", r.ID)
	case did == "move" && status.Active() && v.Value("from") == "":
		return sheet.Act("unassign", r.ID)
	case did == "move" && status.Active():
		return sheet.Act("move", r.ID, v.Value("from"))
	}
	return ""
}

func (v *visit) tableInWords(r *reservations.Reservation) string {
	p, at := sheet.Describe(r, v.venue.Now), ""
	if p.Table != "" {
		at = " at table " + p.Table
	}
	switch did := v.Value("did"); {
	case r.Status == wire.StatusNoShow:
		return strings.TrimSuffix(p.Name+" is a no-show. "+p.Fee, ". ") + "."
	case r.Status == wire.StatusCancelled:
		return p.Name + " is cancelled."
	case r.Status == wire.StatusCompleted:
		return p.Name + " has finished."
	case r.Status == wire.StatusWaiting:
		return p.Name + " is on the waitlist."
	case r.Status == wire.StatusReserved:
		return "A table is held for " + p.Name + "."
	case did == "walk-in":
		return fmt.Sprintf("Walk-in of %d seated%s.", r.Party, at)
	case did == "move":
		return p.Name + " is now" + at + "."
	case r.Status == wire.StatusArrived:
		return p.Name + " is seated" + at + " until " + p.Until + "."
	}
	when := web.Format(r.When.Start, "Monday 2 January at 15:04")
	return fmt.Sprintf("%s is booked for %d on %s%s.", p.Name, r.Party, when, at)
}

// openParty leads to a party's panel on its own sheet, which after midnight is that of the day before.
func (v *visit) openParty() error {
	r, err := v.reservation(op.GetReservation, v.Segment("booking"))
	if err != nil {
		return err
	}
	return v.Redirect(web.Query(v.path(""), "date", r.When.Day.Format(time.DateOnly), "party", r.ID))
}
