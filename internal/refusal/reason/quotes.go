package reason

import "github.com/maitred/maitred/internal/refusal"

// Pages that quote what an action costs.
var BillChangedSinceQuote = declare("bill_changed_since_quote", refusal.VersionMismatch)
