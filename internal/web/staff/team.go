package staff

import (
	"cmp"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/rules"
)

type teamPage struct {
	Tokens []wire.Token
	// Issued is the token that has just been made, and Link signs in with it.
	Issued *wire.Token
	Link   string
	// AnyRole means that the visitor may appoint managers too.
	AnyRole bool
	Form    func(name string) string
}

func (v *visit) team() error {
	page := teamPage{AnyRole: v.Call.Can("GET /v1/cluster/backup", ""), Form: func(string) string { return "" }}
	if v.HTTP.IsPost() {
		err := v.changeTeam(&page)
		switch {
		case v.Refused(err):
			page.Form = v.Value
		case err != nil:
			return err
		case page.Issued == nil:
			return v.Redirect(saved(v.path("/team")))
		}
	}
	v.noteSaved()
	page.Tokens = v.svc.TokensAt(v.Call, v.house)
	return v.show("team", "Team", page)
}

func (v *visit) changeTeam(page *teamPage) error {
	if id := v.Posted("revoke"); id != "" {
		if err := v.Authorize("DELETE /v1/tokens/{id}", id); err != nil {
			return err
		}
		return v.svc.RevokeToken(v.Call, id)
	}
	if err := v.Authorize("POST /v1/tokens", ""); err != nil {
		return err
	}
	grant := wire.Grant{Role: cmp.Or(v.Posted("role"), wire.RoleHost), Venues: []string{v.house.ID}, Name: v.Value("name")}
	if v.Value("last_day") != "" {
		day, refusal := rules.ParseDay("the last day", v.Value("last_day"))
		if refusal != nil {
			return refusal
		}
		grant.ExpiresAt = time.Unix(v.house.Zone.At(day+1, 0), 0).UTC().Format(time.RFC3339)
	}
	token, err := v.svc.IssueToken(v.Call, &grant)
	if err == nil {
		// Only the browser knows the address that a proxy gives this site.
		page.Issued, page.Link = &token, string(v.HTTP.Request.Header.Peek(fasthttp.HeaderOrigin))+"/staff/sign-in#"+token.Token
	}
	return err
}
