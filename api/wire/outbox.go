package wire

// CardRule is when a restaurant asks online diners for a card: from a size of party, on weekdays or on dates.
type CardRule struct {
	FeePerGuest int64    `json:"fee_per_guest"`
	Currency    string   `json:"currency"`
	FromParty   int      `json:"from_party,omitzero"`
	Weekdays    []string `json:"weekdays,omitempty"`
	Dates       []string `json:"dates,omitempty"`
	// HoldSeconds is how long the table waits for the card, and GraceSeconds how long the fee waits after a no-show.
	HoldSeconds  *int `json:"hold_seconds,omitzero"`
	GraceSeconds *int `json:"grace_seconds,omitzero"`
}

// Card is the state of a table's saved card and of its no-show fee.
type Card struct {
	Status   string `json:"status"`
	Fee      int64  `json:"fee"`
	Currency string `json:"currency"`
	// FeeText is the fee for people, and Terms the sentence that the diner agrees to.
	FeeText  string `json:"fee_text"`
	Terms    string `json:"terms,omitzero"`
	ChargeAt string `json:"charge_at,omitzero"`
	// Decline is Stripe's error code for why the fee was not charged, and DeclineCode the bank's reason.
	Decline     string `json:"decline,omitzero"`
	DeclineCode string `json:"decline_code,omitzero"`
}

// Checkout is the provider's page on which the guest pays or gives a card.
type Checkout struct {
	// Status is opening, open or closed. Only an open one has a URL.
	Status string `json:"status"`
	URL    string `json:"url,omitzero"`
	// Failure is Stripe's error code, if the page could not be opened.
	Failure string `json:"failure,omitzero"`
}

// Outbox counts the messages and payment calls that have not been delivered yet.
type Outbox struct {
	Paused   bool            `json:"paused"`
	Channels []OutboxChannel `json:"channels"`
}

// OutboxChannel is text, mail or stripe.
type OutboxChannel struct {
	Name string `json:"name"`
	// On says whether the cluster queues entries for the channel. SetUp says whether the node that answers has the
	// provider's settings.
	On      bool `json:"on"`
	SetUp   bool `json:"set_up"`
	Waiting int  `json:"waiting"`
	Sending int  `json:"sending"`
	Failed  int  `json:"failed"`
}

// OutboxEntry is a message or a payment that is not done. It shows no guest's details.
type OutboxEntry struct {
	ID            string `json:"id"`
	Channel       string `json:"channel"`
	Kind          string `json:"kind"`
	Status        string `json:"status"`
	ReservationID string `json:"reservation_id,omitzero"`
	CreatedAt     string `json:"created_at"`
	DueAt         string `json:"due_at,omitzero"`
	Attempts      int    `json:"attempts"`
	Cause         string `json:"cause,omitzero"`
}
