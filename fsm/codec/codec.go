// Package codec encodes commands and records in the Protocol Buffers wire format.
//
// A type lists its fields once, in ascending order, and that one list both
// writes and reads it. Equal values always give equal bytes, zero values take
// no space, and a field that this build does not know is an error.
package codec

import (
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Message is anything that is stored or replicated. Its field numbers are a
// public format: add new ones at the end, and never reuse one.
type Message interface {
	Fields(c *Codec)
}

// Codec is one pass over a message's fields.
type Codec struct {
	data    []byte // written so far, or still to read
	reading bool
	err     error
}

var errMalformed = errors.New("malformed field")

// Append appends the encoding of m to data.
func Append(data []byte, m Message) []byte {
	c := Codec{data: data}
	m.Fields(&c)
	return c.data
}

// Decode overwrites m, which keeps no reference to data. Lists in m are reused.
func Decode(data []byte, m Message) error {
	c := Codec{reading: true}
	c.read(data, m)
	return c.err
}

func (c *Codec) read(data []byte, m Message) {
	rest := c.data
	c.data = data
	m.Fields(c)
	if len(c.data) > 0 && c.err == nil {
		number, _, _ := protowire.ConsumeTag(c.data)
		c.err = fmt.Errorf("unknown field %d in %T", number, m)
	}
	c.data = rest
}

// next consumes the next tag if it is the one named.
func (c *Codec) next(number protowire.Number, kind protowire.Type) bool {
	tag := protowire.EncodeTag(number, kind)
	if len(c.data) == 0 || c.data[0]&0x7f != byte(tag&0x7f) {
		return false
	}
	found, size := protowire.ConsumeVarint(c.data)
	if found != tag {
		return false
	}
	c.data = c.data[size:]
	return true
}

// advance moves past a value, given the size that protowire reported for it.
func (c *Codec) advance(size int) {
	if size < 0 {
		c.data, c.err = nil, errMalformed
		return
	}
	c.data = c.data[size:]
}

func (c *Codec) readVarint(number protowire.Number) uint64 {
	if !c.next(number, protowire.VarintType) {
		return 0
	}
	value, size := protowire.ConsumeVarint(c.data)
	c.advance(size)
	return value
}

func (c *Codec) writeVarint(number protowire.Number, value uint64) {
	if value != 0 {
		c.data = protowire.AppendVarint(protowire.AppendTag(c.data, number, protowire.VarintType), value)
	}
}

func (c *Codec) readBytes(number protowire.Number) ([]byte, bool) {
	if !c.next(number, protowire.BytesType) {
		return nil, false
	}
	value, size := protowire.ConsumeBytes(c.data)
	c.advance(size)
	return value, size >= 0
}

func (c *Codec) writeString(number protowire.Number, value string) {
	c.data = protowire.AppendString(protowire.AppendTag(c.data, number, protowire.BytesType), value)
}

// writeMessage leaves one byte for the length, which is enough for most messages.
func (c *Codec) writeMessage(number protowire.Number, m Message) {
	c.data = append(protowire.AppendTag(c.data, number, protowire.BytesType), 0)
	start := len(c.data)
	m.Fields(c)
	var room [10]byte
	length := protowire.AppendVarint(room[:0], uint64(len(c.data)-start))
	c.data[start-1] = length[0]
	c.data = slices.Insert(c.data, start, length[1:]...)
}
