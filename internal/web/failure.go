package web

import (
	"net/url"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/words"
)

// failure is the page for an error that no form can show.
type failure struct {
	Title, Text string
	// There is a Retry if one may work, and else only the way Onward.
	Retry  *retry
	Onward onward
}

type onward struct{ Path, Words string }

func (v Visitor) onward() onward {
	switch v {
	case Staff:
		return onward{"/staff", "Back to the start"}
	case LinkHolder:
		return onward{"/bookings", "Go to my bookings"}
	}
	return onward{"/", "Back to the start"}
}

// retry is a request to send again as it was, key and all.
type retry struct {
	Post   bool
	Path   string
	Fields url.Values
}

func failureOf(status int, refused *refusal.Refusal, reader words.Reader) failure {
	switch {
	case refused.Code == refusal.DiskFull:
		return failure{
			Title: "We cannot take anything new just now",
			Text:  "Nothing was saved. Existing bookings are safe, and can still be cancelled.",
		}
	case status >= fasthttp.StatusInternalServerError:
		return failure{
			Title: "We could not finish that just now", Text: "It is safe to try again: nothing will be booked or changed twice.",
		}
	case refused.Reason == reason.LinkExpired(0).Reason, refused.Reason == reason.LinkWithdrawn().Reason:
		return failure{Title: "This link has expired", Text: reader.Say(refused)}
	case status == fasthttp.StatusUnauthorized:
		return failure{
			Title: "This link no longer works",
			Text:  "It may be incomplete, or the booking's phone or email has changed. Sign in to see your bookings.",
		}
	case status == fasthttp.StatusNotFound:
		return failure{Title: "We cannot find that", Text: "Check the address, or start again."}
	}
	return failure{Title: "That cannot be done", Text: reader.Say(refused)}
}

func (r *Request) again() *retry {
	again := &retry{Post: r.HTTP.IsPost(), Path: string(r.HTTP.URI().RequestURI()), Fields: url.Values{}}
	for name, value := range r.HTTP.PostArgs().All() {
		again.Fields.Add(string(name), string(value))
	}
	return again
}
