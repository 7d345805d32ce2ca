package codec_test

import (
	"bytes"
	"encoding/hex"
	"math"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"

	"github.com/maitred/maitred/fsm/codec"
)

// sample has a field of every kind, with tags of one byte and of two.
type sample struct {
	Small    uint8
	Large    uint64
	Signed   int32
	Flag     bool
	Float    float64
	Text     string
	Hash     [16]byte
	Texts    []string
	Numbers  []int64
	Nested   note
	Optional *note
	List     []note
}

func (s *sample) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &s.Small)
	codec.Uint(c, 2, &s.Large)
	codec.Int(c, 3, &s.Signed)
	codec.Bool(c, 4, &s.Flag)
	codec.Float(c, 5, &s.Float)
	codec.String(c, 6, &s.Text)
	codec.Hash(c, 7, &s.Hash)
	codec.Strings(c, 8, &s.Texts)
	codec.Ints(c, 17, &s.Numbers) // The low bits of its tag are those of field 1.
	codec.Nested(c, 18, &s.Nested)
	codec.Optional(c, 22, &s.Optional)
	codec.List(c, 300, &s.List)
}

type note struct{ Text string }

func (n *note) Fields(c *codec.Codec) { codec.String(c, 1, &n.Text) }

func drawSample(t *rapid.T) sample {
	// The sizes lie around those at which a length takes another byte.
	text := rapid.Map(rapid.SampledFrom([]int{0, 1, 125, 126, 127, 128, 16380, 16381, 16384}), func(n int) string { return strings.Repeat("x", n) })
	notes := rapid.Map(text, func(text string) note { return note{text} })
	return sample{
		rapid.Uint8().Draw(t, "small"), rapid.Uint64().Draw(t, "large"), rapid.Int32().Draw(t, "signed"),
		rapid.Bool().Draw(t, "flag"), rapid.Float64().Draw(t, "float"), rapid.String().Draw(t, "text"),
		[16]byte{15: rapid.Byte().Draw(t, "hash")},
		append([]string(nil), rapid.SliceOfN(text, 0, 3).Draw(t, "texts")...),
		append([]int64(nil), rapid.SliceOfN(rapid.Int64(), 0, 3).Draw(t, "numbers")...),
		notes.Draw(t, "nested"), rapid.Ptr(notes, true).Draw(t, "optional"),
		append([]note(nil), rapid.SliceOfN(notes, 0, 3).Draw(t, "list")...),
	}
}

// byHand encodes a sample with protowire alone.
func byHand(s sample) (data []byte) {
	varint := func(number protowire.Number, value uint64, always bool) {
		if value != 0 || always {
			data = protowire.AppendVarint(protowire.AppendTag(data, number, protowire.VarintType), value)
		}
	}
	text := func(number protowire.Number, value string, always bool) {
		if value != "" || always {
			data = protowire.AppendString(protowire.AppendTag(data, number, protowire.BytesType), value)
		}
	}
	message := func(number protowire.Number, n note) {
		var inner []byte
		if n.Text != "" {
			inner = protowire.AppendString(protowire.AppendTag(nil, 1, protowire.BytesType), n.Text)
		}
		text(number, string(inner), true)
	}
	varint(1, uint64(s.Small), false)
	varint(2, s.Large, false)
	varint(3, protowire.EncodeZigZag(int64(s.Signed)), false)
	varint(4, protowire.EncodeBool(s.Flag), false)
	varint(5, math.Float64bits(s.Float), false)
	text(6, s.Text, false)
	if s.Hash != [16]byte{} {
		text(7, string(s.Hash[:]), true)
	}
	for _, value := range s.Texts {
		text(8, value, true)
	}
	for _, value := range s.Numbers {
		varint(17, protowire.EncodeZigZag(value), true)
	}
	message(18, s.Nested)
	if s.Optional != nil {
		message(22, *s.Optional)
	}
	for _, n := range s.List {
		message(300, n)
	}
	return data
}

func TestEncodingIsTheWireFormatAndReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		data := codec.Append([]byte("kept"), &s)
		if want := append([]byte("kept"), byHand(s)...); !bytes.Equal(data, want) {
			t.Fatalf("encoded as %x, want %x", data, want)
		}
		data = data[len("kept"):]

		used := drawSample(t)
		if err := codec.Decode(data, &used); err != nil || !bytes.Equal(codec.Append(nil, &used), data) {
			t.Fatalf("decoding over another value gave %+v, %v", used, err)
		}
		var fresh sample
		err := codec.Decode(data, &fresh)
		clear(data)
		if err != nil || !reflect.DeepEqual(fresh, s) {
			t.Fatalf("decoded as %+v, %v; want %+v", fresh, err, s)
		}
	})
}

func TestDecodeRefuses(t *testing.T) {
	for name, text := range map[string]string{
		"an unknown field":             "0801" + "4801",
		"an unknown field when nested": "9201021001",
		"an unknown field in a list":   "e212021001",
		"fields out of order":          "1001" + "0801",
		"a field given twice":          "0801" + "0802",
		"the wrong wire type":          "0a0100",
		"a cut tag":                    "88",
		"a cut number":                 "1080",
		"a cut text":                   "320561",
		"a short hash":                 "3a0101",
		"a number past its type":       "088102",
		"a signed one past its type":   "188080808020",
	} {
		data, _ := hex.DecodeString(text)
		var s sample
		if codec.Decode(data, &s) == nil {
			t.Errorf("%s was read as %+v", name, s)
		}
	}
}
