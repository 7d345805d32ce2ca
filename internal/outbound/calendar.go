package outbound

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
)

// calendarFile is a reservation as an RFC 5545 event. A later file replaces an earlier one.
func calendarFile(job *fsm.Job, domain string) string {
	r, status := job.Reservation, "CONFIRMED"
	if r.Status == booking.Cancelled {
		status = "CANCELLED"
	}
	utc := func(instant int64) string { return time.Unix(instant, 0).UTC().Format("20060102T150405Z") }
	escape := strings.NewReplacer(`\`, `\\`, ";", `\;`, ",", `\,`, "\r\n", `\n`, "\n", `\n`, "\r", `\n`).Replace
	var file strings.Builder
	for _, line := range []string{
		"BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//maitred//bookings//EN", "BEGIN:VEVENT",
		"UID:" + r.ID() + domain, fmt.Sprint("SEQUENCE:", r.Version), "STATUS:" + status,
		"DTSTAMP:" + utc(job.Now), "DTSTART:" + utc(r.Start), "DTEND:" + utc(r.End),
		"SUMMARY:" + escape(job.Venue.Name), "LOCATION:" + escape(job.Venue.Address),
		"END:VEVENT", "END:VCALENDAR",
	} {
		writeFolded(&file, line)
	}
	return file.String()
}

// writeFolded keeps lines to 75 bytes, and characters whole.
func writeFolded(file *strings.Builder, line string) {
	const width = 75
	for len(line) > width {
		cut := width
		for !utf8.RuneStart(line[cut]) {
			cut--
		}
		file.WriteString(line[:cut] + "\r\n")
		line = " " + line[cut:]
	}
	file.WriteString(line + "\r\n")
}
