package outbound

import (
	"fmt"
	"strings"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/rules"
)

// wording is a message's words. They hold nothing that a guest typed, so
// nobody can have the cluster carry their own words to someone else's phone.
type wording struct {
	subject, body string
	calendar      bool
}

func (c *Config) word(job *fsm.Job) (wording, error) {
	switch job.Entry.Kind {
	case outbox.Direct:
		return wording{subject: job.Entry.Message.Subject, body: job.Entry.Message.Body}, nil
	case outbox.SignInCode:
		body := fmt.Sprintf("%s is your code for signing in to your bookings. Tell it to nobody.", c.Signer.Code(job.SignIn))
		return wording{subject: "Your sign-in code", body: body}, nil
	}
	zone, refusal := c.Zones.Load(job.Venue.TimeZone)
	if refusal != nil {
		return wording{}, refusal
	}
	link := strings.ReplaceAll(c.bookingURL, tokenMark, c.Signer.Link(job.Reservation, job.Contact))
	subject, sentences := news(job, zone, link)
	kind := job.Entry.Kind
	return wording{
		subject:  subject + ": " + job.Venue.Name,
		body:     job.Venue.Name + ": " + strings.Join(strings.Fields(strings.Join(sentences, " ")), " "),
		calendar: kind == outbox.Confirmation || kind == outbox.Change || kind == outbox.Cancellation,
	}, nil
}

// news never prompts for CANCEL or the like: carriers take those words as an opt-out.
func news(job *fsm.Job, zone rules.Zone, link string) (subject string, sentences []string) {
	r, e := job.Reservation, job.Entry
	visit, refund := Visit(r, zone), ""
	if e.Amount > 0 {
		refund = "We are refunding " + rules.FormatMoney(e.Amount, r.Currency()) + "."
	}
	manage := "Details and changes: " + link
	switch e.Kind {
	case outbox.Confirmation:
		return "Booked", []string{"your " + visit + " is booked.", refund, rules.FeeTerms(r), manage}
	case outbox.Change:
		return "Changed", []string{"your booking is now a " + visit + ".", refund, manage}
	case outbox.Cancellation:
		return "Cancelled", []string{"your " + visit + " is cancelled.", refund}
	case outbox.Offer:
		return "A table has come free", []string{
			"a " + visit + " has come free. We are holding it until " + clock(zone, r.ExpiresAt) + ".", "Take it here:", link,
		}
	case outbox.TableReady:
		return "Your table is ready", []string{"your table is ready. Please come to the host by " + clock(zone, r.ExpiresAt) + "."}
	case outbox.BalanceDue:
		return "Balance to pay", []string{rules.FormatMoney(r.Balance(), r.Currency()) + " is left to pay for your " + visit + ". Pay within 24 hours:", r.CheckoutURL()}
	case outbox.Receipt:
		return "Receipt", []string{"we have charged your card the no-show fee of " + rules.FormatMoney(e.Amount, r.Currency()) + " for your " + visit + "."}
	case outbox.RefundFailure:
		return "Refund delayed", []string{
			"our refund of " + rules.FormatMoney(e.Amount, r.Currency()) + " for your " + visit + " could not be sent to your card.",
			"We still owe it to you, and will send it again or arrange another way.",
		}
	case outbox.RefundNotice:
		if r.CancelReason == booking.Expired {
			return "Not booked", []string{"your payment came after the hold had ended, and your " + visit + " could not be booked.", refund}
		}
		return "Refund", []string{"this is about your " + visit + ".", refund}
	}
	if e.Channel == outbox.Mail {
		return "Tomorrow", []string{"we expect you for your " + visit + ".", "Please confirm, or tell us if you cannot come:", link}
	}
	return "Tomorrow", []string{"we expect you for your " + visit + ". Reply C to confirm, or X if you cannot come."}
}

// Visit describes a reservation, in the venue's own time.
func Visit(r *booking.Reservation, zone rules.Zone) string {
	const day = "Monday 2 January"
	if r.Stay != nil {
		return fmt.Sprintf("stay from %s to %s", local(zone, r.Start).Format(day), local(zone, r.End).Format(day+" 2006"))
	}
	return fmt.Sprintf("table for %d on %s at %s", r.Party, local(zone, r.Start).Format(day), clock(zone, r.Start))
}

func clock(zone rules.Zone, instant int64) string { return local(zone, instant).Format("15:04") }

func local(zone rules.Zone, instant int64) time.Time {
	return time.Unix(instant, 0).In(time.FixedZone("", int(zone.Offset(instant))))
}
