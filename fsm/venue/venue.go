// Package venue holds restaurants and hotels as they are stored: data only.
//
// A stored Venue is never modified. A change replaces it, so any goroutine may
// keep and read one.
package venue

import "github.com/maitred/maitred/fsm/codec"

// Day is a date on a venue's own calendar, in days since 1970-01-01.
type Day int32

// Venue is a restaurant or a hotel.
type Venue struct {
	// Number is the venue's place in order of creation, from 1.
	Number  uint32
	ID      string
	Version uint64
	// Deleted venues stay, so that their IDs are not given out again and their
	// past reservations can be read.
	Deleted bool

	Name        string
	Address     string
	City        string
	Lat, Lng    float64
	TimeZone    string
	HorizonDays int
	Profile
	Letterhead
	// Look is nil for a venue that keeps the standard one.
	Look *Look

	// One of these is set.
	Restaurant *Restaurant
	Hotel      *Hotel

	// LastEvent is the newest of the venue's own events, each of which names the one before.
	LastEvent uint64

	// ZoneRules is the time zone's offsets by which the venue's instants were worked out, in a form that only
	// package rules reads. A venue of format 1 has none until the leader records them.
	ZoneRules string
	// Retiming is set while the reservations are moved to those rules.
	Retiming *Retiming
	// Divisions is set from a change that moves tables to another area until their bookings have followed.
	Divisions []Division

	// Stripe is nil for a venue that has never had a connected account or a platform fee.
	// It is no part of the venue's document, so a change of the venue that leaves it nil keeps it.
	Stripe *Stripe
}

// Touch brings what deciding and answering a booking reads into the processor's cache. Its result means nothing.
func (v *Venue) Touch() int {
	return int(v.Version) + len(v.TimeZone) + len(v.ZoneRules) + len(v.Divisions)
}

func (v *Venue) Fields(c *codec.Codec) {
	codec.Uint(c, 1, &v.Number)
	codec.String(c, 2, &v.ID)
	codec.Uint(c, 3, &v.Version)
	codec.Bool(c, 4, &v.Deleted)
	codec.String(c, 5, &v.Name)
	codec.String(c, 6, &v.Address)
	codec.Float(c, 7, &v.Lat)
	codec.Float(c, 8, &v.Lng)
	codec.Common(c, 9, &v.TimeZone)
	codec.Int(c, 10, &v.HorizonDays)
	codec.Optional(c, 11, &v.Restaurant)
	codec.Optional(c, 12, &v.Hotel)
	codec.Common(c, 13, &v.City)
	codec.Uint(c, 14, &v.LastEvent)
	codec.Common(c, 20, &v.ZoneRules)
	codec.Optional(c, 21, &v.Retiming)
	codec.List(c, 25, &v.Divisions)
	codec.Strings(c, 30, &v.OtherNames)
	codec.Strings(c, 31, &v.Tags)
	codec.Int(c, 32, &v.PriceLevel)
	codec.String(c, 33, &v.Phone)
	codec.String(c, 34, &v.Website)
	codec.String(c, 35, &v.ReplyTo)
	codec.String(c, 36, &v.MailNote)
	codec.Optional(c, 39, &v.Look)
	codec.Optional(c, 40, &v.Stripe)
}

// Profile is what helps a guest to find, choose and reach a venue.
type Profile struct {
	OtherNames []string
	Tags       []string
	// PriceLevel is from 1 to 4, or zero if the venue states none.
	PriceLevel int
	Phone      string
	Website    string
}

// Retiming is the progress of a change of time zone rules.
type Retiming struct {
	// From is the former ZoneRules, which the reservations with numbers above After still have.
	From  string
	After uint64
	// Witness is the newest reservation of format 1 that was seen to have yet other rules, or zero.
	Witness uint64
}

func (r *Retiming) Fields(c *codec.Codec) {
	codec.String(c, 1, &r.From)
	codec.Uint(c, 2, &r.After)
	codec.Uint(c, 3, &r.Witness)
}
