package staff

import (
	"cmp"
	"html/template"
	"regexp"
	"strings"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/web"
	"github.com/maitred/maitred/internal/web/sheet"
)

func funcs() template.FuncMap {
	return template.FuncMap{
		"act": sheet.Act, "status": statusInWords, "happened": happened, "pageOf": pageOf, "spaced": spaced,
		"reason": func(detail string) string { return web.Sentence(readable(detail)) },
		"month":  func(month string) string { return web.Format(month+"-01", "January 2006") },
		"on":     func(flag bool) bool { return flag },
	}
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

var dated = regexp.MustCompile(`\d{4}-\d\d-\d\d(T[\d:]{8}[+-][\d:]{5})?`)

// readable rewrites the dates and instants in the service's words as people say them.
func readable(detail string) string {
	return dated.ReplaceAllStringFunc(detail, func(text string) string {
		return cmp.Or(strings.TrimSuffix(web.Format(text, "Mon 2 Jan")+", "+sheet.Clock(text), ", "), text)
	})
}

func statusInWords(r wire.Reservation) string {
	words := map[string][2]string{
		wire.StatusReserved: {"Held", "Awaiting payment"}, wire.StatusWaiting: {"On the waitlist"}, wire.StatusArrived: {"Seated", "In house"},
		wire.StatusCompleted: {"Finished", "Checked out"}, wire.StatusCancelled: {"Cancelled", "Cancelled"}, wire.StatusNoShow: {"No-show", "No-show"},
	}[r.Status]
	if r.HotelID != "" {
		return cmp.Or(words[1], "Expected")
	}
	return cmp.Or(words[0], "Expected")
}

func happened(entry wire.HistoryEntry) string {
	text := cmp.Or(map[string]string{
		"create": "Made", "cancel": "Cancelled", "expire": "Lapsed", "arrive": "Arrived", "complete": "Left", "no_show": "Marked as a no-show",
		"undo_no_show": "No-show undone", "undo_arrive": "Arrival undone", "undo_complete": "Leaving undone",
		"change": "Changed", "confirm": "Confirmed", "book": "Booked", "offer": "Offered a table",
		"remind": "Reminded", "end_free_cancellation": "No longer free to cancel",
	}[entry.Action], strings.TrimSuffix(web.Sentence(spaced(entry.Action)), "."))
	for _, change := range entry.Changes {
		if text += " · " + spaced(change.Field); change.Field != "total" { // A total here is in minor units.
			text += " " + readable(change.To)
		}
	}
	if entry.Override {
		text += " · past a limit"
	}
	return text
}

// pageOf returns where a reservation is handled.
func pageOf(r wire.Reservation) string {
	return venuePath(cmp.Or(r.HotelID, r.RestaurantID)) + "/bookings/" + r.ID
}
