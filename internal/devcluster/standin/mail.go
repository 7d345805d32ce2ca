package standin

import (
	"encoding/base64"
	"io"
	"log"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"strings"

	"github.com/emersion/go-smtp"
)

func (p *Providers) newMailServer() *smtp.Server {
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		return &mailSession{p: p, conn: conn}, nil
	}))
	server.MaxMessageBytes, server.ErrorLog = 1<<20, log.New(io.Discard, "", 0)
	return server
}

type mailSession struct {
	p    *Providers
	conn *smtp.Conn
	to   string
}

func (*mailSession) Reset()                               {}
func (*mailSession) Logout() error                        { return nil }
func (*mailSession) Mail(string, *smtp.MailOptions) error { return nil }

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to = to
	return nil
}

func (s *mailSession) Data(data io.Reader) error {
	message, err := readMail(data)
	if err != nil {
		return err
	}
	switch s.p.fateOf(Request{"mail", "DATA"}) {
	case Busy:
		return &smtp.SMTPError{Code: 451, Message: "try " + s.to + " later"}
	case Reject:
		return &smtp.SMTPError{Code: 550, Message: "no mailbox " + s.to}
	case Hang:
		<-s.p.closed
		return io.ErrClosedPipe
	case LoseAnswer:
		defer s.conn.Conn().Close()
	}
	s.p.mu.Lock()
	defer s.p.mu.Unlock()
	message.To = s.to
	s.p.accept(message)
	return nil
}

// readMail takes a plain text, alone or followed by one attachment.
func readMail(data io.Reader) (Message, error) {
	parsed, err := mail.ReadMessage(data)
	if err != nil {
		return Message{}, err
	}
	m := Message{Channel: "mail", ID: parsed.Header.Get("Message-ID")}
	m.Subject, err = new(mime.WordDecoder).DecodeHeader(parsed.Header.Get("Subject"))
	if err != nil {
		return m, err
	}
	read := func(from io.Reader) string {
		var text []byte
		if err == nil {
			text, err = io.ReadAll(from)
		}
		return string(text)
	}
	_, params, err := mime.ParseMediaType(parsed.Header.Get("Content-Type"))
	if params["boundary"] == "" {
		m.Body = strings.TrimSpace(read(quotedprintable.NewReader(parsed.Body)))
		return m, err
	}
	parts := multipart.NewReader(parsed.Body, params["boundary"])
	for part, end := parts.NextPart(); end == nil; part, end = parts.NextPart() {
		if part.FileName() == "" {
			m.Body = strings.TrimSpace(read(part))
		} else {
			m.Calendar = read(base64.NewDecoder(base64.StdEncoding, part))
		}
	}
	return m, err
}
