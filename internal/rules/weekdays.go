package rules

import (
	"slices"
	"strings"

	"github.com/maitred/maitred/internal/refusal/reason"
)

// weekdayNames begins with Thursday, as days since 1970 do.
func weekdayNames() []string { return []string{"Th", "Fr", "Sa", "Su", "Mo", "Tu", "We"} }

// Weekdays returns each named weekday as the remainder of its days divided by 7.
func (c *Check) Weekdays(field string, names []string) (weekdays []int) {
	c.Count(field, len(names), 7)
	for _, name := range names {
		weekday := slices.IndexFunc(weekdayNames(), func(known string) bool { return strings.EqualFold(known, name) })
		if weekdays = append(weekdays, weekday); weekday < 0 {
			c.Note(reason.NotWeekdays(field))
		}
	}
	return weekdays
}

// FormatWeekday is the reverse of Weekdays.
func FormatWeekday(weekday int) string { return weekdayNames()[uint(weekday)%7] }
