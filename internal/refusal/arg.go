package refusal

import (
	"strconv"

	"github.com/maitred/maitred/fsm/codec"
)

// Kind says what an argument is, and so how it is written for each reader. The numbers are stored.
type Kind uint8

const (
	KindNumber   Kind = iota + 1 // Number.
	KindText                     // Text, shown as it is: an ID, or the name of a node.
	KindQuoted                   // Text that the caller sent, shown in quotes.
	KindField                    // Text names a field of the request.
	KindTerm                     // Text is one of the API's values, such as the status no_show.
	KindChoices                  // Text is terms with commas between them.
	KindDay                      // Number is a venue.Day.
	KindTime                     // Number is Unix seconds, and Scale the zone's offset in seconds.
	KindMoney                    // Number is minor units, and Text the currency's code.
	KindDuration                 // Number counts a TimeUnit, which is in Scale.
	KindPhrase                   // Text is the key of a phrase in the catalogue.
)

// Arg is one argument of a refusal. It describes itself, so a stored refusal can be put
// into words without its declaration or its venue.
type Arg struct {
	Name   string
	Kind   Kind
	Number int64
	Scale  int32
	Text   string
}

func (a *Arg) Fields(c *codec.Codec) {
	codec.String(c, 1, &a.Name)
	codec.Uint(c, 2, &a.Kind)
	codec.Int(c, 3, &a.Number)
	codec.Int(c, 4, &a.Scale)
	codec.String(c, 5, &a.Text)
}

func (a Arg) String() string {
	if a.Text == "" || a.Kind == KindMoney {
		return a.Name + "=" + strconv.FormatInt(a.Number, 10) + a.Text
	}
	return a.Name + "=" + a.Text
}

// Time is an instant, with the offset that the venue's zone has then.
type Time struct {
	Unix          int64
	OffsetSeconds int32
}

// Money is an amount in a currency's minor units.
type Money struct {
	Minor    int64
	Currency string
}

// TimeUnit is a unit of time, as its length in seconds.
type TimeUnit int32

const (
	Seconds TimeUnit = 1
	Minutes TimeUnit = 60
	Hours   TimeUnit = 60 * 60
	Days    TimeUnit = 24 * 60 * 60
)

// Duration is a length of time in the unit that the API uses for it.
type Duration struct {
	Count int
	Unit  TimeUnit
}
