package reason

import "github.com/maitred/maitred/internal/refusal"

// A restaurant's settings.
var (
	CardAsksNobody  = declare("card_asks_nobody", refusal.Invalid)
	TableSizesCount = declare2("table_sizes_count", refusal.Invalid, field("Field"), number("Most"))
	TableSizeTwice  = declare2("table_size_twice", refusal.Invalid, field("Field"), number("Seats"))
	TableNamesCount = declare3("table_names_count", refusal.Invalid,
		field("Field"), number("Tables"), number("Seats"))
	TableNamesAlike = declare3("table_names_alike", refusal.Invalid,
		field("Field"), quoted("One", 100), quoted("Other", 100))
	TurnsOutOfOrder         = declare1("turns_out_of_order", refusal.Invalid, field("Field"))
	JoinSizesCount          = declare2("join_sizes_count", refusal.Invalid, field("Field"), number("Most"))
	JoinLacksTables         = declare2("join_lacks_tables", refusal.Invalid, field("Field"), number("Seats"))
	SpecialDaysClash        = declare2("special_days_clash", refusal.Invalid, field("Field"), day("First"))
	NotTableSize            = declare1("not_table_size", refusal.Invalid, field("Field"))
	BlockEndsFirst          = declare1("block_ends_first", refusal.Invalid, field("Field"))
	RestaurantOutsideLimits = declare("restaurant_outside_limits", refusal.Invalid)
)
