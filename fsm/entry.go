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
)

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

// decodeEntry uses the memory of the commands that it is given.
func decodeEntry(entry []byte, room []Command) (nowMs int64, commands []Command, err error) {
	end := len(entry) - crc32.Size
	if end < entryHeaderSize || crc32.ChecksumIEEE(entry[:end]) != binary.BigEndian.Uint32(entry[end:]) {
		return 0, nil, errors.New("it fails its checksum")
	}
	if entry[0] != entryFormat {
		return 0, nil, fmt.Errorf("it has format %d, which needs a newer maitred", entry[0])
	}
	commands, reader := room[:0], new(codec.Codec)
	for rest := entry[entryHeaderSize:end]; len(rest) > 0; {
		command, size := protowire.ConsumeBytes(rest)
		if size < 0 {
			return 0, nil, protowire.ParseError(size)
		}
		i := len(commands)
		commands, rest = append(commands, Command{}), rest[size:]
		if err := reader.Decode(command, &commands[i]); err != nil {
			return 0, nil, fmt.Errorf("it needs a newer maitred: %w", err)
		}
		if !commands[i].known() {
			return 0, nil, errors.New("it needs a newer maitred: unknown version, role, status, source or action")
		}
	}
	return int64(binary.BigEndian.Uint64(entry[1:])), commands, nil
}

func (cmd *Command) known() bool {
	return cmd.Upgrade <= Version && (cmd.Issue == nil || cmd.Issue.Role.OfTokens()) && (cmd.Outbox == nil || cmd.Outbox.known()) &&
		(cmd.Import == nil || cmd.Import.known()) &&
		(cmd.Book == nil || cmd.Book.Status.Known() && cmd.Book.Source <= booking.WalkIn) &&
		(cmd.Amend == nil || cmd.Amend.Action.Known() && (cmd.Amend.Notice == nil || cmd.Amend.Notice.Status <= booking.Paid))
}

// malformed reports whether terms are outside what the state can hold. The
// rules never plan such terms, but one that got into the log must not stop
// every replica on every start.
func malformed(terms booking.Terms) bool {
	const maxUnits, lastUnit, maxQuantity = 1 << 12, maxListedDay * 96, 1 << 16
	return terms.Day < 0 || terms.Day > maxListedDay || terms.Nights < 0 || terms.Nights > booking.MaxNights ||
		slices.ContainsFunc(terms.Claims, func(c inventory.Claim) bool {
			return c.Class < 0 || c.From < 0 || c.To <= c.From || c.To-c.From > maxUnits || c.To > lastUnit || c.Quantity < 1 || c.Quantity > maxQuantity
		})
}
