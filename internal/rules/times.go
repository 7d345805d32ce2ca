package rules

import (
	"time"

	"github.com/maitred/maitred/fsm/venue"
)

// Local returns an instant as the zone's clock shows it. Zero stands for none, and gives the zero Time.
func (z Zone) Local(instant int64) time.Time {
	if instant == 0 {
		return time.Time{}
	}
	return time.Unix(instant, 0).In(z.period(instant).fixed)
}

// Date returns a day as a Time, at midnight UTC.
func Date(day venue.Day) time.Time { return time.Unix(int64(day)*DaySeconds, 0).UTC() }

// FormatTime writes a Time as Zone.Format writes its instant.
func FormatTime(t time.Time) string { return t.Format("2006-01-02T15:04:05-07:00") }
