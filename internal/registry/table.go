package registry

import "sync/atomic"

// Table holds a value for each venue number, for one writer and any readers. The zero value is empty.
type Table[T any] struct {
	// slots is replaced by a larger copy when it must grow.
	slots atomic.Pointer[[]atomic.Pointer[T]]
}

// At returns a number's value, or nil.
func (t *Table[T]) At(number uint32) *T {
	if slots := t.slots.Load(); slots != nil && int(number) < len(*slots) {
		return (*slots)[number].Load()
	}
	return nil
}

// Swap stores a number's value, and returns the one before it.
func (t *Table[T]) Swap(number uint32, value *T) *T {
	slots := t.slots.Load()
	if slots == nil || int(number) >= len(*slots) {
		grown := make([]atomic.Pointer[T], 2*number+1)
		for i := range number {
			grown[i].Store(t.At(i))
		}
		slots = &grown
		t.slots.Store(slots)
	}
	return (*slots)[number].Swap(value)
}
