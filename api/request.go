package api

import (
	"bytes"
	"errors"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/venue"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/rules"
	"github.com/maitred/maitred/internal/service"
)

// request is one HTTP exchange. Its readers of parameters keep the first
// refusal, so a handler reads them all and then asks for it once.
type request struct {
	http      *fasthttp.RequestCtx
	operation service.Operation
	call      service.Call
	rules.Check
	// relayed means that the response is the leader's.
	relayed bool
}

func (r *request) Err() error {
	if r.Refusal == nil {
		return nil
	}
	return r.Refusal
}

// segment returns a named part of the path.
func (r *request) segment(name string) string { return r.http.UserValue(name).(string) }

// param returns a query parameter. An empty one counts as missing.
func (r *request) param(name string) string { return string(r.http.QueryArgs().Peek(name)) }

func (r *request) has(name string) bool { return len(r.http.QueryArgs().Peek(name)) > 0 }

// integer returns a parameter that is required.
func (r *request) integer(name string, low, high int) int {
	value, err := strconv.Atoi(r.param(name))
	if err != nil {
		r.Fail("%s must be a whole number from %d to %d", name, low, high)
	}
	return r.Number(name, value, low, high)
}

func (r *request) optionalInteger(name string, otherwise, low, high int) int {
	if !r.has(name) {
		return otherwise
	}
	return r.integer(name, low, high)
}

// sequence returns an index or a cursor, or zero.
func (r *request) sequence(name string) uint64 {
	if !r.has(name) {
		return 0
	}
	value, err := strconv.ParseUint(r.param(name), 10, 63)
	if err != nil {
		r.Fail("%s must be a value that an earlier answer gave", name)
	}
	return value
}

// optionalDay returns zero for a date that is missing.
func (r *request) optionalDay(name string) venue.Day {
	if !r.has(name) {
		return 0
	}
	return r.Day(name, r.param(name))
}

func (r *request) degrees(name string, most float64) float64 {
	value, err := strconv.ParseFloat(r.param(name), 64)
	if err != nil {
		return r.Degrees(name, nil, most)
	}
	return r.Degrees(name, &value, most)
}

func (r *request) duration(name string, otherwise, most time.Duration) time.Duration {
	if !r.has(name) {
		return otherwise
	}
	value, err := time.ParseDuration(r.param(name))
	if err != nil || value < 0 || value > most {
		r.Fail("%s must be a duration such as 500ms or 10s, up to %s", name, most)
	}
	return value
}

// choice returns whether a parameter is the first of two words.
func (r *request) choice(name string, otherwise bool, first, second string) bool {
	value := r.param(name)
	if value == "" {
		return otherwise
	}
	if value != first && value != second {
		r.Fail("%s must be %s or %s", name, first, second)
	}
	return value == first
}

func (r *request) flag(name string) bool { return r.choice(name, false, "true", "false") }

func (r *request) paging() service.Paging {
	return service.Paging{Limit: r.optionalInteger("limit", 100, 1, wire.MaxPageSize), After: r.sequence("cursor")}
}

// decode reads the body strictly. Its messages name fields and never quote
// values, which may be a guest's details.
func (r *request) decode(into any) error {
	if crowded(r.http.PostBody()) {
		return refusal.New(refusal.Invalid, "a body may have at most %d entries in one list, and %d values in all", maxListEntries, maxBodyValues)
	}
	err := json.Unmarshal(r.http.PostBody(), into, json.RejectUnknownMembers(true))
	if err == nil {
		return nil
	}
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok || !jsontext.Value(r.http.PostBody()).IsValid():
		return refusal.New(refusal.BadRequest, "the body must be one JSON object in UTF-8, with no field given twice")
	case errors.Is(err, json.ErrUnknownName):
		return refusal.New(refusal.Invalid, "unknown field %.80q", mismatch.JSONPointer)
	}
	return refusal.New(refusal.BadRequest, "the value at %.80q has the wrong type, or is out of range", mismatch.JSONPointer)
}

// No valid body has more than this.
const maxListEntries, maxBodyValues = 5000, 50_000

// crowded reports a body of so many small values that decoding would take hundreds of times its size.
func crowded(body []byte) bool {
	if len(body) < 2*maxListEntries {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(body))
	for range maxBodyValues {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
		if _, entries := decoder.StackIndex(decoder.StackDepth()); entries > maxListEntries {
			return true
		}
	}
	return true
}

// answer sends a body as JSON, or passes on the error that came in its place.
func (r *request) answer(status int, body any, err error) error {
	if err != nil {
		return err
	}
	if status == fasthttp.StatusCreated && r.call.DryRun {
		status = fasthttp.StatusOK
	}
	r.http.SetStatusCode(status)
	r.http.SetContentType("application/json")
	return json.MarshalWrite(r.http, body)
}

// answerVersion is answer for a body that has a version.
func (r *request) answerVersion(status int, body any, version uint64, err error) error {
	if err == nil {
		r.http.Response.Header.Set(fasthttp.HeaderETag, `"`+strconv.FormatUint(version, 10)+`"`)
	}
	return r.answer(status, body, err)
}

// answerAppended sends the JSON that write appends to the response's own buffer.
func (r *request) answerAppended(write func([]byte) []byte) error {
	r.http.SetContentType("application/json")
	r.http.Response.SwapBody(write(r.http.Response.SwapBody(nil)[:0]))
	return nil
}

func (r *request) answerNothing(err error) error {
	if err == nil {
		r.http.SetStatusCode(fasthttp.StatusNoContent)
	}
	return err
}

func (r *request) setNumber(header string, value uint64) {
	var digits [20]byte
	r.http.Response.Header.SetBytesV(header, strconv.AppendUint(digits[:0], value, 10))
}
