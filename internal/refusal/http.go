package refusal

// Codes that only HTTP has.
const (
	MethodNotAllowed Code = "method_not_allowed"
	TooLarge         Code = "too_large"
	TooSlow          Code = "too_slow"
	Internal         Code = "internal"
)
