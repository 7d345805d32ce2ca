// Package sheet words and lays out a restaurant's service day for its host.
// It is a pure function of the sheet and the time.
package sheet

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/service/reservations"
	"github.com/maitred/maitred/internal/service/venues"
	"github.com/maitred/maitred/internal/web"
)

// View is a service day.
type View struct {
	// Pin is the date that links keep. Without one they lead to today.
	Pin               string
	Parties, Waitlist []*Party
	// Covers, Expected and Seated count guests.
	Covers, Expected, Seated int
	Truncated                bool
	Timeline                 Timeline

	tables []wire.SheetTable
	now    int64
}

// Party is a reservation as the host reads it.
type Party struct {
	ID, Name, Phone string
	Size            int
	// Time and Until are on the venue's clock.
	Time, Until string
	// Table is where the party sits or, if Suggested, could.
	Table     string
	Suggested bool
	// State is expected, late, held, waiting, seated, over, finished, no-show or cancelled. Status says it in words.
	State, Status string
	// Confirmed means that the guest has said that they will come.
	Confirmed bool
	// Notes has the occasion too.
	Notes  string
	Misfit *refusal.Refusal
	// Fee is what a no-show would cost, or what has become of its fee.
	Fee     string
	Due     Due
	Actions []Action
	// Moves are the likeliest free tables, each labelled with its name.
	Moves []Action

	Doc        *reservations.Reservation
	tables     []string
	start, end int64
}

// Action is a button. Value is its verb, the reservation's ID, and any tables, with tabs between them.
type Action struct{ Class, Label, Value string }

// Act returns the value of a button that acts on a reservation.
func Act(verb, id string, tables ...string) string {
	return strings.Join(append([]string{verb, id}, tables...), "\t")
}

// ParseAct is the reverse of Act.
func ParseAct(value string) (verb, id string, tables []string) {
	verb, rest, _ := strings.Cut(value, "\t")
	id, rest, named := strings.Cut(rest, "\t")
	if named {
		tables = strings.Split(rest, "\t")
	}
	return verb, id, tables
}

// New lays out a sheet. Clock words an instant.
func New(sheet *venues.Sheet, now int64, clock func(int64) string) *View {
	v := &View{Covers: sheet.Covers, Truncated: sheet.Truncated, tables: sheet.Tables, now: now}
	for i := range sheet.Waitlist {
		v.Waitlist = append(v.Waitlist, Describe(&sheet.Waitlist[i], now))
	}
	for i := range sheet.Parties {
		party := Describe(&sheet.Parties[i], now)
		if party.State == "cancelled" && party.Doc.Source == wire.SourceWalkIn {
			continue // A slip that was undone, or a place at the door that was given up.
		}
		switch party.State {
		case "expected", "late":
			v.Expected += party.Size
		case "seated", "over":
			v.Seated += party.Size
		}
		v.Parties = append(v.Parties, party)
	}
	v.offerMoves()
	v.Timeline = layOut(v, sheet.Open, clock)
	return v
}

// lateSeconds is how long a party may be overdue before the sheet says so.
const lateSeconds = 10 * 60

// Describe words a reservation, and says what can be done with it.
func Describe(r *reservations.Reservation, now int64) *Party {
	p := &Party{
		ID: r.ID, Name: cmp.Or(r.Guest.Name, "No name"), Phone: r.Guest.Phone, Size: r.Party,
		Time: web.Clock(r.When.Start), Until: web.Clock(r.When.End),
		Confirmed: r.GuestConfirmedAt != "", Notes: r.Notes, Misfit: r.Misfit, Fee: fee(r), Due: DueOf(*r),
		Doc: r, tables: r.Tables, start: r.When.Start.Unix(), end: r.When.End.Unix(),
	}
	if r.Occasion != "" {
		p.Notes = strings.TrimSuffix(r.Occasion+" · "+r.Notes, " · ")
	}
	p.Suggested = len(r.SuggestedTables) > 0
	if p.Suggested {
		p.tables = r.SuggestedTables
	}
	p.Table = strings.Join(p.tables, " + ")
	p.State, p.Status = p.state(now)
	p.Actions = p.actions(now)
	return p
}

func (p *Party) state(now int64) (state, status string) {
	switch r := p.Doc; r.Status {
	case wire.StatusWaiting:
		return "waiting", p.waiting(now)
	case wire.StatusReserved:
		if r.Guest.Name == "" {
			p.Name = "Booking online"
		}
		if r.Source == wire.SourceWalkIn {
			return "held", "Table ready, held until " + web.Clock(r.When.ExpiresAt)
		}
		if r.When.ExpiresAt.Unix()-now > 6*60*60 {
			return "held", "Held until " + web.Format(r.When.ExpiresAt, "Mon 15:04")
		}
		return "held", "Held until " + web.Clock(r.When.ExpiresAt)
	case wire.StatusArrived:
		if now >= p.end+lateSeconds {
			return "over", span(now-p.end) + " over"
		}
		return "seated", "Seated until " + p.Until
	case wire.StatusCompleted:
		return "finished", "Finished"
	case wire.StatusNoShow:
		return "no-show", "No-show"
	case wire.StatusCancelled:
		return "cancelled", "Cancelled"
	}
	if now >= p.start+lateSeconds {
		return "late", span(now-p.start) + " late"
	}
	return "expected", "Expected"
}

func (p *Party) waiting(now int64) string {
	if p.Doc.Source != wire.SourceWalkIn {
		return "Wants " + p.Time + " to " + web.Clock(p.Doc.When.Latest)
	}
	waited := "At the door for " + span(max(now-p.start, 0))
	if p.Doc.QuotedMinutes == nil {
		return waited + " · no table before closing"
	}
	return waited + " · about " + span(int64(*p.Doc.QuotedMinutes)*60) + " to go"
}

func span(seconds int64) string {
	if minutes := seconds / 60; minutes < 100 {
		return fmt.Sprintf("%d min", minutes)
	}
	return fmt.Sprintf("%d h", (seconds+1800)/3600)
}

// seatsSeconds is how long before its time a party can be seated from the list, so that nobody seats next week's by a slip.
const seatsSeconds = 6 * 60 * 60

// undoSeconds is how long a finished party's row offers to take that back. Its panel goes on doing so.
const undoSeconds = 15 * 60

func (p *Party) actions(now int64) (actions []Action) {
	switch p.State {
	case "expected", "late", "held":
		if now >= p.start && p.State != "held" {
			label := "No-show"
			if card := p.Doc.Card; card != nil && card.Status == "saved" {
				label += ", charge " + card.FeeText
			}
			actions = append(actions, Action{"quiet", label, Act("no-show", p.ID)})
		}
		if now >= p.start-seatsSeconds && p.Doc.Guest.Name != "" {
			actions = append(actions, Action{"go", "Seat", Act("seat", p.ID, p.tables...)})
		}
	case "seated", "over":
		actions = append(actions, Action{"plain", "Finish", Act("finish", p.ID)})
	case "finished":
		if now < p.end+undoSeconds {
			actions = append(actions, Action{"quiet", "Undo", Act("unfinish", p.ID)})
		}
	case "no-show":
		actions = append(actions, Action{"plain", "Undo", Act("undo", p.ID)})
	case "waiting":
		actions = append(actions, Action{"quiet", "Remove", Act("release", p.ID)})
		if p.Doc.Source == wire.SourceWalkIn {
			actions = append(actions, Action{"plain", "Seat now", Act("seat-now", p.ID)})
		}
	}
	return actions
}

// Extras are the actions that only a party's own panel offers.
func (p *Party) Extras() (actions []Action) {
	switch p.State {
	case "expected", "late":
		if !p.Confirmed {
			actions = append(actions, Action{Label: "Guest has confirmed", Value: Act("confirm", p.ID)})
		}
	case "held":
		if p.Doc.Guest.Name != "" && p.Doc.Card == nil && p.Doc.Total == nil {
			actions = append(actions, Action{Label: "Guest accepts", Value: Act("accept", p.ID)})
		}
	case "seated", "over":
		// The button names the new end, so that a repeat of the tap asks for the same.
		longer := p.Doc.When.End.Add(15 * time.Minute)
		actions = append(actions, Action{Label: "15 more minutes", Value: Act("extend", p.ID, rules.FormatTime(longer))})
		if p.Doc.Source != wire.SourceWalkIn {
			actions = append(actions, Action{Label: "Undo seating", Value: Act("unseat", p.ID)})
		}
	case "finished":
		if p.Actions == nil {
			actions = append(actions, Action{Label: "Undo", Value: Act("unfinish", p.ID)})
		}
	case "no-show":
		if card := p.Doc.Card; card != nil && card.Status != "waived" && card.Status != "declined" {
			actions = append(actions, Action{Label: "Waive " + card.FeeText, Value: Act("waive", p.ID)})
		}
	}
	return actions
}

// Waiting is the waitlist as a view of its own.
func (v *View) Waiting() *View { return &View{Pin: v.Pin, Parties: v.Waitlist} }

func fee(r *reservations.Reservation) string {
	if r.Card == nil {
		return ""
	}
	switch amount := r.Card.FeeText; r.Card.Status {
	case "awaited":
		return "Waiting for a card"
	case "saved":
		return "Card held: " + amount + " for a no-show"
	case "fee_due":
		return amount + " will be charged at " + web.Clock(r.When.FeeAt)
	case "charging":
		return amount + " is being charged"
	case "charged":
		return amount + " charged"
	case "declined":
		return "The card was declined for " + amount
	case "failed":
		return amount + " could not be charged"
	}
	return "Fee waived"
}

// Find returns a party of the day, or nil.
func (v *View) Find(id string) *Party {
	for _, list := range [][]*Party{v.Parties, v.Waitlist} {
		for _, p := range list {
			if p.ID == id {
				return p
			}
		}
	}
	return nil
}
