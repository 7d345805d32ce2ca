package fsm

// The stored records that have no other name outside the package.
type (
	Head    = head
	Receipt = receipt
)
