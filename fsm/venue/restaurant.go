package venue

import "github.com/maitred/maitred/fsm/codec"

// Restaurant is what a venue has only if it is a restaurant.
type Restaurant struct {
	Cuisine []string
	// Hours is in OpenStreetMap's opening_hours syntax.
	Hours string
	// Holidays are the days to which the PH rules of Hours apply, in order.
	Holidays    []Day
	TurnMinutes int
	// Tables is in ascending order of seats.
	Tables []TableSize
}

func (r *Restaurant) Fields(c *codec.Codec) {
	codec.Strings(c, 1, &r.Cuisine)
	codec.String(c, 2, &r.Hours)
	codec.Ints(c, 3, &r.Holidays)
	codec.Int(c, 4, &r.TurnMinutes)
	codec.List(c, 5, &r.Tables)
}

// TableSize is all of a restaurant's tables that have one number of seats.
type TableSize struct {
	Seats int
	Count int
	// WalkIn is how many of them are kept for walk-ins.
	WalkIn int
}

func (t *TableSize) Fields(c *codec.Codec) {
	codec.Int(c, 1, &t.Seats)
	codec.Int(c, 2, &t.Count)
	codec.Int(c, 3, &t.WalkIn)
}
