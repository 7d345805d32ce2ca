package history

import (
	"encoding/binary"
	"slices"

	"github.com/maitred/maitred/fsm/codec"
)

const (
	// SectionSize is how many neighbouring numbers share a section.
	SectionSize = 1024
	// MaxBlockRecords bounds the work of the entry that retires a block.
	MaxBlockRecords = 256
)

// SectionOf returns the section of a reservation's number. Both count from 1.
func SectionOf(number uint64) uint64 { return (number + SectionSize - 1) / SectionSize }

// FirstOf returns the lowest number in a section.
func FirstOf(section uint64) uint64 { return (section-1)*SectionSize + 1 }

// Section is a range of SectionSize reservation numbers, and lists the blocks that hold those which
// have retired. They retire at different times, so there are several blocks. A reservation is in one at most.
type Section struct {
	Blocks []Block
	// OldestEnd is the earliest end among its reservations that still have a trace, or zero.
	OldestEnd int64
}

func (s *Section) Fields(c *codec.Codec) {
	codec.List(c, 1, &s.Blocks)
	codec.Int(c, 2, &s.OldestEnd)
}

// Block describes records that retired together. The records never change.
type Block struct {
	// Number is the block's place in order of creation, from 1.
	Number uint64
	// Digest covers its Count records, uncompressed.
	Digest uint64
	Count  int
	// File is zero while the block is in the cluster. Once it is archived, Row is its first row in that file.
	File    uint64
	Row     int64
	Members []Members
	// PaymentsCounted means that the stored totals have its members' payments.
	PaymentsCounted bool
}

func (b *Block) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &b.Number)
	codec.Uint(c, 2, &b.Digest)
	codec.Int(c, 3, &b.Count)
	codec.Uint(c, 4, &b.File)
	codec.Int(c, 5, &b.Row)
	codec.List(c, 6, &b.Members)
	codec.Bool(c, 7, &b.PaymentsCounted)
}

// Members lists the reservations in a block that one partner made, or those that no partner made.
type Members struct {
	// Partner is the number of the principal's first token.
	Partner uint64
	// Gaps is the members' numbers, delta-encoded as varints from the section's first number.
	Gaps string
}

func (m *Members) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &m.Partner)
	codec.String(c, 2, &m.Gaps)
}

// Numbers returns the members in order, given their section.
func (m *Members) Numbers(section uint64) []uint64 {
	numbers, number := make([]uint64, 0, len(m.Gaps)), FirstOf(section)
	for rest := []byte(m.Gaps); len(rest) > 0; {
		gap, size := binary.Uvarint(rest)
		number, rest = number+gap, rest[size:]
		numbers = append(numbers, number)
	}
	return numbers
}

func (m *Members) has(wanted uint64) bool {
	number := FirstOf(SectionOf(wanted))
	for rest := []byte(m.Gaps); len(rest) > 0; {
		gap, size := binary.Uvarint(rest)
		number, rest = number+gap, rest[size:]
		if number >= wanted {
			return number == wanted
		}
	}
	return false
}

// Set replaces the members with ascending numbers of one section.
func (m *Members) Set(section uint64, numbers []uint64) {
	var gaps []byte
	last := FirstOf(section)
	for _, number := range numbers {
		gaps, last = binary.AppendUvarint(gaps, number-last), number
	}
	m.Gaps = string(gaps)
}

// Find returns the block that holds a reservation's current record and the Members that list it, or two nils.
func (s *Section) Find(number uint64) (*Block, *Members) {
	for i := range s.Blocks {
		block := &s.Blocks[i]
		for j := range block.Members {
			if block.Members[j].has(number) {
				return block, &block.Members[j]
			}
		}
	}
	return nil, nil
}

// Block returns one of the section's blocks, or nil.
func (s *Section) Block(number uint64) *Block {
	if i := slices.IndexFunc(s.Blocks, func(b Block) bool { return b.Number == number }); i >= 0 {
		return &s.Blocks[i]
	}
	return nil
}

// Numbers returns, in order, the section's retired reservations: all, or a partner's if that is not zero.
func (s *Section) Numbers(section, partner uint64) (numbers []uint64) {
	for _, block := range s.Blocks {
		for _, members := range block.Members {
			if partner == 0 || members.Partner == partner {
				numbers = append(numbers, members.Numbers(section)...)
			}
		}
	}
	slices.Sort(numbers)
	return numbers
}

// Pack holds a block's compressed records while they are in the cluster.
// The leader compressed them, and the state machine never decompresses them.
type Pack struct {
	Section uint64
	MadeAt  int64
	Data    string
}

func (p *Pack) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &p.Section)
	codec.Int(c, 2, &p.MadeAt)
	codec.String(c, 3, &p.Data)
}

// File is an object in the bucket that holds a run of blocks.
type File struct {
	Key  string
	Size int64
}

func (f *File) Fields(c *codec.Codec) {
	codec.String(c, 1, &f.Key)
	codec.Int(c, 2, &f.Size)
}
