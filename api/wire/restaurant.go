package wire

// Restaurant is a restaurant's whole document.
type Restaurant struct {
	ID      string   `json:"id,omitzero"`
	Name    string   `json:"name"`
	Address string   `json:"address,omitzero"`
	Cuisine []string `json:"cuisine,omitempty"`
	Lat     *float64 `json:"lat"`
	Lng     *float64 `json:"lng"`
	// TimeZone is an IANA name.
	TimeZone string `json:"time_zone"`
	// Hours is in OpenStreetMap's opening_hours syntax.
	Hours string `json:"hours"`
	// Holidays are the dates, as 2027-12-25, to which the PH rules of Hours apply.
	Holidays    []string    `json:"holidays,omitempty"`
	TurnMinutes *int        `json:"turn_minutes,omitzero"`
	HorizonDays *int        `json:"horizon_days,omitzero"`
	Tables      []TableSize `json:"tables"`
	// Version is set in answers and ignored in requests.
	Version uint64 `json:"version,omitzero"`
}

// TableSize is all the tables that have one number of seats.
type TableSize struct {
	Seats int `json:"seats"`
	Count int `json:"count"`
	// WalkIn is how many of them are kept for walk-ins.
	WalkIn int `json:"walk_in,omitzero"`
}

// OpenTime is a start that can be booked, and how many more times.
type OpenTime struct {
	Start string `json:"start"`
	Left  int    `json:"left"`
}

// Availability is a restaurant's open times on one service day.
type Availability struct {
	Times []OpenTime `json:"times"`
}

// Plan shows how many tables are taken in each quarter hour of a service day.
type Plan struct {
	Tables []PlanRow `json:"tables"`
}

// PlanRow is one table size in a Plan.
type PlanRow struct {
	Seats int        `json:"seats"`
	Count int        `json:"count"`
	Slots []PlanSlot `json:"slots"`
}

// PlanSlot is one counter in a Plan.
type PlanSlot struct {
	Start string `json:"start"`
	Taken int    `json:"taken"`
}

// RestaurantResults is the answer to a restaurant search.
type RestaurantResults struct {
	Results []RestaurantResult `json:"results"`
}

// RestaurantResult is a restaurant that has an open time in the window asked for.
type RestaurantResult struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	DistanceM int        `json:"distance_m"`
	Times     []OpenTime `json:"times"`
}
