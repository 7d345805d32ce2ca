package reason

import "github.com/maitred/maitred/internal/refusal"

// Booking a stay.
var (
	GuestHasArrived     = declare("guest_has_arrived", refusal.WrongStatus)
	SoldInOtherCurrency = declare2("sold_in_other_currency", refusal.PriceChanged, text("Sold"), text("Now"))
	TooManyPrices       = declare2("too_many_prices", refusal.PriceChanged, number("Prices"), day("Night"))
	StayLength          = declare1("stay_length", refusal.Invalid, number("Most"))
	RoomsTooSmall       = declare1("rooms_too_small", refusal.PartyTooLarge, number("Sleeps"))
	NoArrival           = declare1("no_arrival", refusal.NoArrival, day("Day"))
	NoDeparture         = declare1("no_departure", refusal.NoDeparture, day("Day"))
	StayTooShort        = declare2("stay_too_short", refusal.MinStay, day("Day"), number("Nights"))
	StayTooLong         = declare2("stay_too_long", refusal.MaxStay, day("Day"), number("Nights"))
	RoomNotOnSale       = declare("room_not_on_sale", refusal.Closed)
	NightBeyondHorizon  = declare2("night_beyond_horizon", refusal.BeyondHorizon,
		day("Night"), durationIn("Ahead", refusal.Days))
	NightStopped             = declare1("night_stopped", refusal.StopSell, day("Night"))
	NoRoomsLeft              = declare1("no_rooms_left", refusal.SoldOut, day("Night"))
	TableFieldsInStayRequest = declare("table_fields_in_stay_request", refusal.Invalid)
	WalkInStayIsToday        = declare("walk_in_stay_is_today", refusal.Invalid)
	NoRoomOn                 = declare1("no_room_on", refusal.SoldOut, day("Night"))
)
