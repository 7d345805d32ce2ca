package wire

// Movement is one change of what a reservation has paid. It is never edited.
type Movement struct {
	At string `json:"at"`
	// Kind is payment, refund, correction or dispute.
	Kind   string `json:"kind"`
	Method string `json:"method"`
	// Amount is in minor units, and is negative for money that left the venue.
	Amount int64 `json:"amount"`
}

// PaymentsReport is the money that a venue took and gave back, by the date on its calendar.
// It has rows only for the dates, currencies and methods in which money moved.
type PaymentsReport struct {
	Totals []PaymentFigures `json:"totals"`
	Days   []PaymentFigures `json:"days"`
}

// PaymentFigures sums the movements of one method, by kind. Money that left the venue is negative.
type PaymentFigures struct {
	Date        string `json:"date,omitzero"`
	Currency    string `json:"currency"`
	Method      string `json:"method"`
	Payments    int64  `json:"payments"`
	Refunds     int64  `json:"refunds"`
	Corrections int64  `json:"corrections"`
	Disputes    int64  `json:"disputes"`
	// Net is the sum of the four.
	Net int64 `json:"net"`
}
