package staff

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/rules/restaurant"
	"github.com/maitred/maitred/internal/service"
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
	Said  *said
}

// said is the outcome of a tap, and what can be done about it.
type said struct {
	Text    string
	Refused bool
	// Button sends Act, with Override if that is set. Link leads to Href.
	Button, Act string
	Override    bool
	Link, Href  string
}

// live must come before the reading of what the page shows, or a change between the two would be missed.
func (v *visit) live(day venue.Day) live {
	return live{days: v.daysAround(day), Pinned: v.Value("date"), Seq: v.svc.LastEvent(), Clock: v.clock(v.house.Now)}
}

func (v *visit) clock(instant int64) string { return sheet.Clock(v.house.Zone.Format(instant)) }

// tabletPage is the sheet, and the one panel that is open beside it.
type tabletPage struct {
	live
	*sheet.View
	Blocks []wire.Block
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
	Date  string
	Times []wire.OpenTime
}

type partyPanel struct {
	*sheet.Party
	// Live means that it has, or is waiting for, a table.
	Live    bool
	Choices []sheet.Choice
	Guest   *wire.KnownGuest
	History []wire.HistoryEntry
}

func (v *visit) tablet() error {
	if v.HTTP.IsPost() {
		return v.tap(v.tableAct, v.showTablet)
	}
	return v.showTablet(nil)
}

func (v *visit) showTablet(refused *said) error {
	day, err := v.day("date")
	if err != nil {
		return err
	}
	page := &tabletPage{live: v.live(day), Panel: v.Value("panel"), Form: v.Value, Sizes: strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12")}
	parties, badSheet := v.svc.Sheet(v.house.ID, day, "")
	plan, badPlan := v.svc.Plan(v.house.ID, day)
	doc, badDoc := v.svc.Restaurant(v.Call, v.house.ID)
	if err := cmp.Or(badSheet, badPlan, badDoc); err != nil {
		return err
	}
	page.View, page.Paused = sheet.New(&parties, plan.Tables[0].Slots, v.house.Now, v.clock), doc.OnlinePaused
	page.Pin = page.Pinned
	for _, block := range doc.Blocks {
		if block.Start < page.After && block.End >= page.Date {
			page.Blocks = append(page.Blocks, block)
		}
	}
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
	if page.Said = refused; refused == nil {
		page.Said = v.saidOfTap(v.tableInWords)
	}
	return v.show("tablet", web.Format(page.Date, "Mon 2 Jan"), page)
}

func (v *visit) phonePanel(day venue.Day) (*phonePanel, error) {
	if asked, refusal := rules.ParseDay("for", v.Value("for")); refusal == nil {
		day = asked
	}
	panel := &phonePanel{Size: v.Int("size", 2), Date: rules.FormatDay(day)}
	if panel.Size < 1 || panel.Size > restaurant.MaxParty {
		return panel, nil
	}
	open, err := v.svc.Availability(v.Call, v.house.ID, day, panel.Size, booking.Phone)
	panel.Times = open.Times
	return panel, err
}

// reservation returns one of this venue's, if the visitor has a right to it.
func (v *visit) reservation(operation service.Operation, id string) (wire.Reservation, error) {
	if err := v.Authorize(operation, id); err != nil {
		return wire.Reservation{}, err
	}
	r, err := v.svc.Reservation(id)
	if err == nil && cmp.Or(r.RestaurantID, r.HotelID) != v.house.ID {
		return wire.Reservation{}, notFound()
	}
	return r, err
}

const readReservation service.Operation = "GET /v1/reservations/{id}"

func (v *visit) partyPanel(view *sheet.View, id string) (*partyPanel, error) {
	r, err := v.reservation(readReservation, id)
	if err != nil {
		return nil, err
	}
	status, _ := booking.ParseStatus(r.Status)
	panel := &partyPanel{Party: view.Find(id), Live: status.Active()}
	if panel.Party == nil {
		panel.Party = sheet.Describe(&r, v.house.Now)
	}
	if panel.Live && status != booking.Waiting {
		panel.Choices = view.Choices(panel.Party)
	}
	if r.Guest.Phone != "" || r.Guest.Email != "" {
		guest, err := v.svc.Guest(v.house.ID, id)
		if panel.Guest = &guest; err != nil {
			return nil, err
		}
	}
	history, err := v.svc.History(v.Call, id, service.Paging{Limit: wire.MaxPageSize})
	panel.History = history.Items
	return panel, err
}

// saidOfTap words the tap that led here from the booking as it stands, so an address cannot put words on the page.
func (v *visit) saidOfTap(words func(*wire.Reservation) string) *said {
	if v.Value("did") == "" {
		return nil
	}
	r, err := v.reservation(readReservation, v.Value("who"))
	if err != nil {
		return nil
	}
	s := &said{Text: words(&r), Act: v.undo(&r)}
	if s.Act != "" {
		s.Button = "Undo"
	}
	return s
}

// undo returns the act that takes back the tap that led here, if there is one.
func (v *visit) undo(r *wire.Reservation) string {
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

func (v *visit) tableInWords(r *wire.Reservation) string {
	p, at := sheet.Describe(r, v.house.Now), ""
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
	return fmt.Sprintf("%s is booked for %d on %s%s.", p.Name, r.Party, web.Format(r.Start, "Monday 2 January at 15:04"), at)
}

// openParty leads to a party's panel on its own sheet, which after midnight is that of the day before.
func (v *visit) openParty() error {
	r, err := v.reservation(readReservation, v.Segment("booking"))
	if err != nil {
		return err
	}
	day, err := v.svc.ServiceDay(r.ID)
	if err != nil {
		return err
	}
	return v.Redirect(web.Query(v.path(""), "date", rules.FormatDay(day), "party", r.ID))
}
