package sheet

import (
	"math"
	"slices"
	"strings"
)

const quarter = 15 * 60

// Timeline is a table with a column for each quarter hour, since a page may not position anything with inline styles.
type Timeline struct {
	// Columns has each one's class, and Hours heads each four.
	Columns []string
	Hours   []string
	Lanes   []Lane
}

// Lane is a table's day. A table has a second lane if two parties are on it at once.
type Lane struct {
	Table string
	Seats int
	Bars  []Bar
	// Rest is how many columns follow the last bar.
	Rest int
}

// Bar is a party's turn, after a Gap of free columns.
type Bar struct {
	Gap, Span int
	*Party
}

func (p *Party) onTimeline() bool { return p.State != "cancelled" && p.State != "no-show" }

// leaves is when the party's table is free: one that stays on keeps it.
func (p *Party) leaves(now int64) int64 {
	if p.State == "seated" || p.State == "over" {
		return min(max(p.end, now), p.end+3*60*60)
	}
	return p.end
}

// extent returns the whole hours that hold the opening hours and every party.
func extent(v *View, slots []int64, clock func(int64) string) (from, to int64) {
	from, to = math.MaxInt64, 0
	for _, start := range slots {
		from, to = min(from, start), max(to, start+quarter)
	}
	for _, p := range v.Parties {
		if p.onTimeline() {
			from, to = min(from, p.start), max(to, p.leaves(v.now), p.start+quarter)
		}
	}
	if to == 0 {
		return 0, 0
	}
	// Some zones are a part of an hour from UTC.
	for from -= from % quarter; !strings.HasSuffix(clock(from), ":00"); {
		from -= quarter
	}
	return from, from + (to-from+3599)/3600*3600
}

func layOut(v *View, open []int64, clock func(int64) string) (t Timeline) {
	from, to := extent(v, open, clock)
	for at := from; at < to; at += quarter {
		class := "quarter"
		if (at-from)%3600 == 0 {
			class, t.Hours = "hour", append(t.Hours, clock(at))
		}
		if _, isOpen := slices.BinarySearch(open, at); !isOpen {
			class += " shut"
		}
		if at <= v.now && v.now < at+quarter {
			class += " now"
		}
		t.Columns = append(t.Columns, class)
	}
	at := map[string][]*Party{}
	for _, table := range v.tables {
		at[table.Name] = nil
	}
	var homeless []*Party
	for _, p := range v.Parties {
		placed := !p.onTimeline()
		for _, name := range p.tables {
			if _, exists := at[name]; exists && p.onTimeline() {
				at[name], placed = append(at[name], p), true
			}
		}
		if !placed {
			homeless = append(homeless, p)
		}
	}
	for _, table := range v.tables {
		t.addLanes(Lane{Table: table.Name, Seats: table.Seats}, at[table.Name], from, v.now)
	}
	if homeless != nil {
		t.addLanes(Lane{}, homeless, from, v.now)
	}
	return t
}

// addLanes puts parties, which are in order of start, each in the first lane that has room.
func (t *Timeline) addLanes(blank Lane, parties []*Party, from, now int64) {
	width := len(t.Columns)
	blank.Rest = width
	lanes := []Lane{blank}
	column := func(at int64) int { return int((at - from + quarter/2) / quarter) }
	for _, p := range parties {
		first := min(column(p.start), width-1)
		i := slices.IndexFunc(lanes, func(l Lane) bool { return width-l.Rest <= first })
		if i < 0 {
			i, lanes = len(lanes), append(lanes, blank)
		}
		bar := Bar{Gap: first - (width - lanes[i].Rest), Span: max(column(p.leaves(now))-first, 1), Party: p}
		lanes[i].Bars, lanes[i].Rest = append(lanes[i].Bars, bar), lanes[i].Rest-bar.Gap-bar.Span
	}
	t.Lanes = append(t.Lanes, lanes...)
}
