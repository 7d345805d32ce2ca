package fsm

import (
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// Batch is several writes to reservations, by one caller. Each is decided as if it had come alone,
// unless the batch is atomic.
type Batch struct {
	Items []Item
	// Atomic has all the items carried out, or none.
	Atomic bool
}

func (b *Batch) Fields(c *codec.Codec) {
	codec.List(c, 1, &b.Items)
	codec.Bool(c, 2, &b.Atomic)
}

// Item is one write of a batch. Its principal and its credential are those of the batch's command.
type Item struct {
	// Command books, amends or refuses.
	Command Command
	// Bytes is the command's size, for counting its work against its own venue.
	Bytes int
}

func (i *Item) Fields(c *codec.Codec) {
	codec.Nested(c, 1, &i.Command)
	codec.Int(c, 2, &i.Bytes)
}

// known avoids slices.ContainsFunc, which would copy each item to the heap.
func (b *Batch) known() bool {
	for i := range b.Items {
		if item := &b.Items[i].Command; item.Batch != nil || !item.known() {
			return false
		}
	}
	return true
}

// Writes returns how many ordinary commands this one counts as. Each has its own allowance of CommandWork.
func (cmd *Command) Writes() int {
	if cmd.Batch == nil {
		return 1
	}
	return len(cmd.Batch.Items)
}

// usualBytes is room for the encoding of a booking, or of a batch.
func (cmd *Command) usualBytes() int {
	const bookingBytes, itemOverhead = 320, 12
	size := bookingBytes
	if cmd.Batch != nil {
		for i := range cmd.Batch.Items {
			size += cmd.Batch.Items[i].Bytes + itemOverhead
		}
	}
	return size
}

func (s *State) decideBatch(cmd *Command) Result {
	if !s.honours(cmd.Credential) {
		return refuse(reason.CredentialEnded())
	}
	items := cmd.Batch.Items
	for i := range items {
		items[i].Command.Request.Principal = cmd.Request.Principal
		s.wantFor(&items[i].Command)
	}
	s.fetch()
	if cmd.Batch.Atomic {
		return s.decideTogether(items)
	}
	results := make([]Result, len(items))
	for i := range items {
		results[i] = s.decideCounted(&items[i].Command, items[i].Bytes)
	}
	return Result{Items: results}
}
