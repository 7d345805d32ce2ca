package codec_test

import (
	"testing"

	"github.com/maitred/maitred/fsm/codec"
)

type grown struct {
	Kind, InThree, InFour uint64
	Inner                 []grown
}

const kindInFive = 9

func (g *grown) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &g.Kind)
	if g.Kind >= kindInFive {
		c.Need(5)
	}
	codec.List(c, 2, &g.Inner)
	codec.Since(c, 3, func() { codec.Uint(c, 3, &g.InThree) })
	codec.Since(c, 4, func() { codec.Uint(c, 4, &g.InFour) })
}

func TestAMessageNeedsTheVersionOfTheNewestThingThatItHolds(t *testing.T) {
	var c codec.Codec
	for _, test := range []struct {
		message grown
		want    uint64
	}{
		{grown{Kind: kindInFive}, 5},
		{grown{Kind: 1}, 0},
		{grown{InThree: 1}, 3},
		{grown{InThree: 1, Inner: []grown{{}, {Inner: []grown{{InFour: 1}}}}}, 4},
	} {
		data := c.Append(nil, &test.message)
		if got := c.Needs(); got != test.want {
			t.Errorf("%+v needs version %d, want %d", test.message, got, test.want)
		}
		var read grown
		if err := codec.Decode(data, &read); err != nil || read.InThree != test.message.InThree {
			t.Errorf("%+v reads back as %+v, %v", test.message, read, err)
		}
	}
}
