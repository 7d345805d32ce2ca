package standin

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	ownNumber = "+12025550100"
	textsPath = "/v1/twilio/texts"
)

func (p *Providers) createText(w http.ResponseWriter, r *http.Request) {
	to := r.Form.Get("To")
	switch _, token, _ := r.BasicAuth(); {
	case token != p.secret:
		refuse(w, http.StatusUnauthorized, 20003, "")
	case !strings.HasPrefix(to, "+") || r.Form.Get("From") != ownNumber || r.Form.Get("Body") == "":
		refuse(w, http.StatusBadRequest, 21211, "")
	case p.optedOut[to]:
		refuse(w, http.StatusBadRequest, 21610, "")
	default:
		p.accept(Message{Channel: "text", To: to, Body: r.Form.Get("Body"), ValidSeconds: amountIn(r, "ValidityPeriod")})
		answer(w, http.StatusCreated, object{"sid": "SM" + rand.Text(), "status": "queued"})
	}
}

// Text is a text from a guest. Its webhook can be delivered any number of times.
type Text struct {
	form, signature string
}

// Reply has a guest send a text. The carrier's opt-out words take effect at once.
func (p *Providers) Reply(from, body string) Text {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch strings.ToUpper(strings.TrimSpace(body)) {
	case "STOP", "CANCEL", "END", "QUIT":
		p.optedOut[from] = true
	case "START":
		delete(p.optedOut, from)
	}
	form := url.Values{"MessageSid": {"SM" + rand.Text()}, "From": {from}, "To": {ownNumber}, "Body": {body}}
	mac := hmac.New(sha1.New, []byte(p.secret))
	mac.Write([]byte(p.publicURL + textsPath))
	for _, name := range slices.Sorted(maps.Keys(form)) {
		mac.Write([]byte(name + form.Get(name)))
	}
	return Text{form.Encode(), base64.StdEncoding.EncodeToString(mac.Sum(nil))}
}

// Deliver sends the webhook, signed for the public address, to a node.
func (t Text) Deliver(ctx context.Context, node string) error {
	return webhook(ctx, node+textsPath, "application/x-www-form-urlencoded", "X-Twilio-Signature", t.signature, t.form)
}
