package fsm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/venue"
)

// Version is the highest command version that this build knows.
const Version uint64 = 1

// Command is one planned write. It sets one of the fields after Needs.
type Command struct {
	Request booking.Request
	Basis   Basis
	// Needs is the replicated version that the command depends on, if above 1.
	Needs uint64

	// Refusal is a no that depends on the time or the state. It goes through
	// the log so that it is final for its key.
	Refusal  *booking.Refusal
	PutVenue *PutVenue
	Book     *Book
	Amend    *Amend
	// Upgrade raises the replicated version.
	Upgrade uint64
	// Audit has each replica keep its state as of this entry, under this ID.
	Audit uint64
}

func (cmd *Command) Fields(c *codec.Codec) {
	codec.Nested(c, 1, &cmd.Request)
	codec.Nested(c, 2, &cmd.Basis)
	codec.Uint(c, 3, &cmd.Needs)
	codec.Optional(c, 4, &cmd.Refusal)
	codec.Optional(c, 5, &cmd.PutVenue)
	codec.Optional(c, 6, &cmd.Book)
	codec.Optional(c, 7, &cmd.Amend)
	codec.Uint(c, 8, &cmd.Upgrade)
	codec.Uint(c, 9, &cmd.Audit)
}

// Encode returns the command as EncodeEntry takes it.
func (cmd *Command) Encode() []byte { return codec.Append(make([]byte, 0, 256), cmd) }

// Basis is the state that a command was planned from. If that has changed, the
// command does nothing and its result is Stale.
type Basis struct {
	VenueID string
	// VenueVersion is zero if there was no such venue.
	VenueVersion       uint64
	Reservation        uint64
	ReservationVersion uint64
}

func (b *Basis) Fields(c *codec.Codec) {
	codec.String(c, 1, &b.VenueID)
	codec.Uint(c, 2, &b.VenueVersion)
	codec.Uint(c, 3, &b.Reservation)
	codec.Uint(c, 4, &b.ReservationVersion)
}

// PutVenue creates, replaces or deletes the basis's venue. The state machine
// sets its ID, number and version.
type PutVenue struct {
	Venue venue.Venue
	// NeedsIdle refuses the change if the venue has any coming reservation, and
	// Drops if one takes any of these classes.
	NeedsIdle bool
	Drops     []inventory.Class
}

func (p *PutVenue) Fields(c *codec.Codec) {
	codec.Nested(c, 1, &p.Venue)
	codec.Bool(c, 2, &p.NeedsIdle)
	codec.Ints(c, 3, &p.Drops)
}

// Book makes a reservation at the basis's venue, on the first terms that fit.
type Book struct {
	Nonce   uint64
	OwnID   string
	Status  booking.Status
	Source  booking.Source
	Test    bool
	Contact booking.Contact
	Options []booking.Terms
	// HoldSeconds is how long a reservation that starts as a hold lasts.
	HoldSeconds int64
}

func (b *Book) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &b.Nonce)
	codec.String(c, 2, &b.OwnID)
	codec.Uint(c, 3, &b.Status)
	codec.Uint(c, 4, &b.Source)
	codec.Bool(c, 5, &b.Test)
	codec.Nested(c, 6, &b.Contact)
	codec.List(c, 7, &b.Options)
	codec.Int(c, 8, &b.HoldSeconds)
}

// Amend carries out an action on the basis's reservation.
type Amend struct {
	Action booking.Action
	// Options, if any, replace the reservation's terms with the first that fit.
	Options []booking.Terms
	// Contact, if any, replaces the reservation's.
	Contact *booking.Contact
}

func (a *Amend) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &a.Action)
	codec.List(c, 2, &a.Options)
	codec.Optional(c, 3, &a.Contact)
}

// Result is what a command came to. On a repeated key it is the first outcome,
// with the venue and reservation as they stand now.
type Result struct {
	// Index is that of the command's log entry.
	Index uint64
	// Stale means that the basis had changed and nothing happened: plan again.
	Stale   bool
	Refusal *booking.Refusal

	Venue       *venue.Venue
	Reservation *booking.Reservation
	Contact     *booking.Contact
}

// An entry is its format, the leader's time in Unix milliseconds, each command
// with its length before it, and a CRC-32 of all that.
const (
	entryFormat     = 1
	entryHeaderSize = 1 + 8
)

// EncodeEntry makes a log entry. One without commands is a tick.
func EncodeEntry(now time.Time, commands [][]byte) []byte {
	size := entryHeaderSize + crc32.Size
	for _, command := range commands {
		size += protowire.SizeBytes(len(command))
	}
	entry := binary.BigEndian.AppendUint64(append(make([]byte, 0, size), entryFormat), uint64(now.UnixMilli()))
	for _, command := range commands {
		entry = protowire.AppendBytes(entry, command)
	}
	return binary.BigEndian.AppendUint32(entry, crc32.ChecksumIEEE(entry))
}

func decodeEntry(entry []byte) (nowMs int64, commands []Command, err error) {
	end := len(entry) - crc32.Size
	if end < entryHeaderSize || crc32.ChecksumIEEE(entry[:end]) != binary.BigEndian.Uint32(entry[end:]) {
		return 0, nil, errors.New("it fails its checksum")
	}
	if entry[0] != entryFormat {
		return 0, nil, fmt.Errorf("it has format %d, which needs a newer maitred", entry[0])
	}
	var encoded [][]byte
	for rest := entry[entryHeaderSize:end]; len(rest) > 0; {
		command, size := protowire.ConsumeBytes(rest)
		if size < 0 {
			return 0, nil, protowire.ParseError(size)
		}
		encoded, rest = append(encoded, command), rest[size:]
	}
	commands = make([]Command, len(encoded))
	for i := range commands {
		if err := codec.Decode(encoded[i], &commands[i]); err != nil {
			return 0, nil, fmt.Errorf("it needs a newer maitred: %w", err)
		}
		if !commands[i].known() {
			return 0, nil, errors.New("it needs a newer maitred: unknown status, source or action")
		}
	}
	return int64(binary.BigEndian.Uint64(entry[1:])), commands, nil
}

func (cmd *Command) known() bool {
	return (cmd.Book == nil || cmd.Book.Status.Known() && cmd.Book.Source <= booking.WalkIn) &&
		(cmd.Amend == nil || cmd.Amend.Action.Known())
}

// malformed reports whether terms are outside what the state can hold. The
// rules never plan such terms, but one that got into the log must not stop
// every replica on every start.
func malformed(terms booking.Terms) bool {
	const maxUnits, maxQuantity = 1 << 12, 1 << 16
	return terms.Day < 0 || terms.Day > maxListedDay || terms.Nights < 0 || terms.Nights > booking.MaxNights ||
		slices.ContainsFunc(terms.Claims, func(c inventory.Claim) bool {
			return c.From < 0 || c.To <= c.From || c.To-c.From > maxUnits || c.Quantity < 1 || c.Quantity > maxQuantity
		})
}
