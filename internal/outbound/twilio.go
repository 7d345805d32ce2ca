package outbound

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	twilio "github.com/twilio/twilio-go/client"
	twilioapi "github.com/twilio/twilio-go/rest/api/v2010"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
)

// unsubscribed is Twilio's code for a number that has sent an opt-out word.
const unsubscribed = 21610

// longestQueueSeconds is how long Twilio may queue a text by default. A reminder asks for less, or it
// could arrive at night.
const longestQueueSeconds = 10 * 60 * 60

type twilioAccount struct {
	api       *twilioapi.ApiService
	validator twilio.RequestValidator
	from      string
}

func newTwilio(s *settings) *twilioAccount {
	account, token := s.getenv("MAITRED_TWILIO_ACCOUNT"), s.getenv("MAITRED_TWILIO_TOKEN")
	from := s.getenv("MAITRED_TWILIO_FROM")
	if !strings.HasPrefix(from, "+") && !strings.HasPrefix(from, "MG") {
		s.fail("set MAITRED_TWILIO_FROM to a number such as +12025550100, or to a messaging service's SID")
	}
	pool := http.DefaultTransport.(*http.Transport).Clone()
	// Connecting times out before the attempt does. Such a failure is known to have sent nothing.
	pool.DialContext, pool.TLSHandshakeTimeout = (&net.Dialer{Timeout: attemptLimit / 3}).DialContext, attemptLimit/3
	pool.MaxIdleConnsPerHost = textSlots
	transport := &twilioTransport{pool, s.address("MAITRED_TWILIO_URL", "https://api.twilio.com")}
	client := &twilio.Client{
		Credentials: twilio.NewCredentials(account, token),
		HTTPClient:  &http.Client{Timeout: attemptLimit, Transport: transport},
	}
	client.SetAccountSid(account)
	api := twilioapi.NewApiServiceWithClient(client)
	return &twilioAccount{api: api, validator: twilio.NewRequestValidator(token), from: from}
}

// twilioTransport adds two things that the library lacks. It sends requests to a configured
// address, and it returns an unsentError if a request failed before it had a connection.
type twilioTransport struct {
	pool    *http.Transport
	address *url.URL
}

type unsentError struct{ error }

func (t *twilioTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	request = request.Clone(httptrace.WithClientTrace(request.Context(), trace))
	request.URL.Scheme, request.URL.Host, request.Host = t.address.Scheme, t.address.Host, t.address.Host
	response, err := t.pool.RoundTrip(request)
	if err != nil && !connected.Load() {
		err = unsentError{err}
	}
	return response, err
}

func (c *Config) sendText(_ context.Context, job *fsm.Job) outbox.Outcome {
	words, err := c.word(job)
	if err != nil {
		return outbox.Outcome{Verdict: outbox.Retry, Cause: err.Error()}
	}
	params := new(twilioapi.CreateMessageParams).SetTo(job.To).SetBody(words.body)
	if from := c.twilio.from; strings.HasPrefix(from, "+") {
		params.SetFrom(from)
	} else {
		params.SetMessagingServiceSid(from)
	}
	if until := job.Entry.Until; until != 0 {
		params.SetValidityPeriod(int(min(until-job.Now, longestQueueSeconds)))
	}
	if _, err := c.twilio.api.CreateMessage(params); err != nil {
		return textFailure(err, job.To)
	}
	return outbox.Outcome{}
}

// textFailure asks for another attempt only if this one surely sent nothing.
func textFailure(err error, to string) outbox.Outcome {
	if unsent, ok := errors.AsType[unsentError](err); ok {
		return outbox.Outcome{Verdict: outbox.Retry, Cause: unsent.Error()}
	}
	answer, ok := errors.AsType[*twilio.TwilioRestError](err)
	if !ok {
		return outbox.Outcome{Verdict: outbox.Unknown, Cause: networkCause(err)}
	}
	cause := fmt.Sprintf("Twilio answered %d, code %d", answer.Status, answer.Code)
	outcome := outbox.Outcome{Verdict: outbox.Rejected, Cause: cause}
	switch {
	case answer.Code == unsubscribed:
		outcome.Verdict, outcome.Phone = outbox.OptedOut, fsm.PhoneKey(to)
	case answer.Status == http.StatusTooManyRequests, answer.Status == http.StatusServiceUnavailable,
		answer.Status == http.StatusUnauthorized:
		outcome.Verdict = outbox.Retry
	case answer.Status >= http.StatusInternalServerError:
		outcome.Verdict = outbox.Unknown
	}
	return outcome
}

// InboundText is a text that a guest sent.
type InboundText struct{ ID, From, Body string }

// ReadText checks that a webhook is Twilio's. The signature covers the public
// address, whichever node took the request and through whatever proxy.
func (p Providers) ReadText(signature string, body []byte) (InboundText, *refusal.Refusal) {
	if p.twilio == nil {
		return InboundText{}, reason.TwilioNotSetUp()
	}
	form, err := url.ParseQuery(string(body))
	if err != nil || !p.twilio.validator.ValidateBody(p.publicURL+TextsPath, body, signature) {
		return InboundText{}, reason.TwilioSignature()
	}
	text := InboundText{ID: form.Get("MessageSid"), From: form.Get("From"), Body: form.Get("Body")}
	if text.ID == "" || text.From == "" {
		return text, reason.TextIncomplete()
	}
	return text, nil
}
