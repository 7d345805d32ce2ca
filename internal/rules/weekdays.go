package rules

import (
	"slices"
	"strings"

	"github.com/maitred/maitred/internal/refusal/reason"
)

// weekdayNames begins with Thursday, because 1 January 1970 was one.
func weekdayNames() []string { return []string{"Th", "Fr", "Sa", "Su", "Mo", "Tu", "We"} }

// Weekdays returns each named weekday as a number from 0 to 6: what day%7 is for a venue.Day on that weekday.
func (c *Check) Weekdays(field string, names []string) (weekdays []int) {
	c.Count(field, len(names), 7)
	for _, name := range names {
		weekday := slices.IndexFunc(weekdayNames(), func(known string) bool { return strings.EqualFold(known, name) })
		weekdays = append(weekdays, weekday)
		if weekday < 0 {
			c.Note(reason.NotWeekdays(field))
		}
	}
	return weekdays
}

// FormatWeekday is the reverse of Weekdays.
func FormatWeekday(weekday int) string { return weekdayNames()[uint(weekday)%7] }
