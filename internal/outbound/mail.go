package outbound

import (
	"context"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/outbox"
)

type mailServer struct {
	host    string
	options []mail.Option
	from    *netmail.Address
}

func newMailServer(s *settings) *mailServer {
	from, err := netmail.ParseAddress(s.getenv("MAITRED_MAIL_FROM"))
	if err != nil {
		s.fail("set MAITRED_MAIL_FROM to an address such as Bookings <book@example.com>")
	}
	u, err := url.Parse(s.getenv("MAITRED_SMTP_URL"))
	if err != nil {
		u = new(url.URL)
	}
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	if err != nil || port == 0 || u.Hostname() == "" || u.Scheme != "smtp" && u.Scheme != "smtps" {
		s.fail("set MAITRED_SMTP_URL to an address such as smtp://USER:PASSWORD@mail.example.com:587, or smtps:// for port 465")
	}
	// The library's default is to insist on STARTTLS.
	options := []mail.Option{mail.WithPort(int(port)), mail.WithTimeout(attemptLimit)}
	server := &mailServer{host: u.Hostname(), from: from, options: options}
	auth := mail.SMTPAuthAutoDiscover
	if u.Scheme == "smtps" {
		server.options = append(server.options, mail.WithSSL())
	} else if onLoopback(server.host) {
		server.options = append(server.options, mail.WithTLSPolicy(mail.NoTLS))
		auth = mail.SMTPAuthPlain // Auto-discovery would not choose it without TLS.
	}
	if password, ok := u.User.Password(); ok {
		server.options = append(server.options, mail.WithSMTPAuth(auth), mail.WithUsername(u.User.Username()),
			mail.WithPassword(password))
	}
	return server
}

func (c *Config) sendMail(ctx context.Context, job *fsm.Job) outbox.Outcome {
	words, err := c.word(job)
	if err != nil {
		return outbox.Outcome{Verdict: outbox.Retry, Cause: err.Error()}
	}
	message, err := c.mail.compose(job, words)
	if err != nil {
		return outbox.Outcome{Verdict: outbox.Rejected, Cause: "the guest's address cannot be used"}
	}
	client, err := mail.NewClient(c.mail.host, c.mail.options...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, message)
	}
	if err == nil || message.IsDelivered() {
		return outbox.Outcome{}
	}
	return mailFailure(err)
}

func (m *mailServer) compose(job *fsm.Job, words wording) (*mail.Msg, error) {
	message := mail.NewMsg()
	domain := m.from.Address[strings.LastIndexByte(m.from.Address, '@'):]
	// Every attempt has the same ID, by which a mailbox drops a repeat.
	message.SetMessageIDWithValue(fmt.Sprintf("%d.%d%s", job.Entry.Number, job.Entry.CreatedAt, domain))
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.Subject(words.subject)
	message.SetBodyString(mail.TypeTextPlain, words.body)
	err := errors.Join(message.From(m.from.String()), message.To(job.To))
	if words.calendar && err == nil {
		file := strings.NewReader(calendarFile(job, domain))
		err = message.AttachReader("booking.ics", file, mail.WithFileContentType("text/calendar"))
	}
	return message, err
}

// mailFailure gives up only when the server permanently refuses the message itself. It retries
// after trouble with connecting, signing in or the sender's address, which the operator can fix.
func mailFailure(err error) outbox.Outcome {
	const signInFirst = 530
	outcome := outbox.Outcome{Verdict: outbox.Retry}
	if refusal, ok := errors.AsType[*mail.SendError](err); ok {
		code := refusal.ErrorCode()
		outcome.Cause = fmt.Sprintf("%s: SMTP code %d", refusal.Reason, code)
		if code >= 500 && code != signInFirst && refusal.Reason != mail.ErrSMTPMailFrom {
			outcome.Verdict = outbox.Rejected
		}
	} else if refusal, ok := errors.AsType[*textproto.Error](err); ok {
		outcome.Cause = fmt.Sprintf("connecting or signing in: SMTP code %d", refusal.Code)
	} else {
		outcome.Cause = err.Error() // It failed before the guest's address was sent, so it cannot quote it.
	}
	return outcome
}
