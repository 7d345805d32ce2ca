package rules

import (
	"bytes"
	"compress/flate"
	"io"
	"math"
	"strings"
	"time"
	"unique"

	"github.com/maitred/maitred/fsm/codec"
	"github.com/maitred/maitred/internal/zoneinfo"
)

// history is a zone's offsets from UTC through the years in use. Compressed, it is a venue's ZoneRules.
type history struct {
	name     string
	release  zoneinfo.Release
	override bool
	// The zone keeps offsets[i] for lengths[i] seconds, counted from 1970. The last offset has no length.
	offsets, lengths []int64
}

func (h *history) Fields(c *codec.Codec) {
	codec.String(c, 1, &h.name)
	codec.String(c, 2, &h.release)
	codec.Bool(c, 3, &h.override)
	codec.Ints(c, 4, &h.offsets)
	codec.Ints(c, 5, &h.lengths)
}

// Time is cut into spans of 97 days, counted from 1970. They reach past 2105.
const spanBits, spans = 23, 512

// historyOf leaves out the changes that come well before the first year that a request may name.
func historyOf(name string, location *time.Location, source zoneinfo.Source) *history {
	h := &history{name: name, release: source.Release, override: source.Override}
	var changedAt int64
	for at := time.Date(firstYear-2, 1, 1, 0, 0, 0, 0, time.UTC).Unix(); at < spans<<spanBits; {
		t := time.Unix(at, 0).In(location)
		_, offset := t.Zone()
		if len(h.offsets) == 0 {
			h.offsets = append(h.offsets, int64(offset))
		} else if h.offsets[len(h.offsets)-1] != int64(offset) {
			h.offsets, h.lengths = append(h.offsets, int64(offset)), append(h.lengths, at-changedAt)
			changedAt = at
		}
		_, end := t.ZoneBounds()
		if end.IsZero() {
			break
		}
		at = max(end.Unix(), at+15*60) // On a leap year's last day, ZoneBounds gives an end that has passed.
	}
	return h
}

// pack compresses well, because the lengths repeat from year to year. Writing to memory cannot fail.
func (h *history) pack() string {
	var packed bytes.Buffer
	compressor, _ := flate.NewWriter(&packed, flate.BestCompression)
	_, _ = compressor.Write(codec.Append(nil, h))
	_ = compressor.Close()
	return packed.String()
}

// unpack returns nil for what pack cannot have made.
func unpack(packed string) *history {
	const mostBytes = 32 << 10 // This keeps the number of periods within a uint16.
	h := new(history)
	encoded, err := io.ReadAll(io.LimitReader(flate.NewReader(strings.NewReader(packed)), mostBytes))
	if err != nil || new(codec.Codec).Decode(encoded, h) != nil || len(h.offsets) != len(h.lengths)+1 {
		return nil
	}
	for i, offset := range h.offsets {
		if max(offset, -offset) >= DaySeconds || i > 0 && (h.lengths[i-1] < 1 || h.lengths[i-1] > spans<<spanBits) {
			return nil
		}
	}
	return h
}

// offsets is a history that is ready for lookups. A booking asks for twenty offsets, and package time is
// quick only for the period in which the zone was loaded.
type offsets struct {
	// identity is equal for equal periods, whatever their zone and release.
	identity unique.Handle[string]
	periods  []period
	// firstIn has the index of the period in which each span begins.
	firstIn [spans]uint16

	history *history
	packed  string
}

// period is a stretch of time with one offset.
type period struct {
	until, offset int64
	fixed         *time.Location
}

func offsetsOf(h *history, packed string) *offsets {
	unnamed := codec.Append(nil, &history{offsets: h.offsets, lengths: h.lengths})
	o := &offsets{identity: unique.Make(string(unnamed)), history: h, packed: packed}
	fixed := map[int64]*time.Location{}
	var until, span int64
	for i, offset := range h.offsets {
		if i < len(h.lengths) {
			until += h.lengths[i]
		} else {
			until = math.MaxInt64
		}
		if fixed[offset] == nil {
			fixed[offset] = time.FixedZone("", int(offset))
		}
		o.periods = append(o.periods, period{until, offset, fixed[offset]})
		for ; span < spans && span<<spanBits < until; span++ {
			o.firstIn[span] = uint16(i)
		}
	}
	return o
}

// SameOffsets reports whether two zones always show the same time. It is as quick as comparing two pointers.
func (z Zone) SameOffsets(other Zone) bool { return z.identity == other.identity }

// period returns the first or the last period for an instant that lies outside the spans.
func (o *offsets) period(instant int64) *period {
	i := o.firstIn[min(max(instant>>spanBits, 0), spans-1)]
	for o.periods[i].until <= instant && int(i) < len(o.periods)-1 {
		i++
	}
	return &o.periods[i]
}
