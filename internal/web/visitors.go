package web

import (
	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/internal/browser"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
	"github.com/maitred/maitred/internal/service/op"
)

// Visitor says where a section finds its visitor's credential.
type Visitor int

const (
	// Anyone shows no credential.
	Anyone Visitor = iota
	// Guest has a session in the cookie that the API also takes.
	Guest
	// Staff has a token in a cookie that only pages take.
	Staff
	// LinkHolder has a booking's link as the path's {link}.
	LinkHolder
)

const staffSignInPath = "/staff/sign-in"

func (v Visitor) signInPath() string {
	if v == Staff {
		return staffSignInPath
	}
	return "/sign-in"
}

func (r *Request) secret() []byte {
	switch r.page.section.Visitor {
	case Staff:
		return browser.StaffCookie.Get(r.HTTP)
	case Guest:
		return only(access.SessionSecret, string(browser.GuestCookie.Get(r.HTTP)))
	case LinkHolder:
		return only(access.LinkSecret, r.Segment("link"))
	}
	return nil
}

// only counts anything else as no credential, so that a damaged cookie does not bar the way to signing in.
func only(kind access.Kind, text string) []byte {
	if secret, ok := access.ParseSecret(text); ok && secret.Kind == kind {
		return []byte(text)
	}
	return nil
}

func staffSignIn() Section {
	return Section{Files: files, Visitor: Staff, Routes: []Route{
		{Method: "GET", Path: staffSignInPath, Reads: Local, Handle: askForToken},
		// An operator must get in while there is no leader.
		{Method: "POST", Path: staffSignInPath, Reads: Local, Handle: signInStaff},
		{Method: "POST", Path: "/staff/sign-out", Reads: Local, Handle: func(r *Request) error {
			browser.StaffCookie.Set(r.HTTP, "")
			return r.Redirect(staffSignInPath)
		}},
	}}
}

func askForToken(r *Request) error { return r.Render("staff-sign-in", "Staff sign-in", r.Next("")) }

func signInStaff(r *Request) error {
	token := r.Value("token")
	err := r.Call.Present([]byte(token))
	if err == nil {
		// This identifies the token without a quorum, whether or not its role may see the cluster.
		err = r.Call.Authorize(op.GetCluster.Permission, "")
	}
	home := "/operate"
	switch r.Call.Role {
	case access.Admin, access.Manager, access.Host:
		home = "/staff"
	case access.Operator:
	default:
		if code := CodeOf(err); code != refusal.Unauthorized && code != refusal.Forbidden {
			return err
		}
		r.Refused(reason.NotStaffToken())
		return askForToken(r)
	}
	browser.StaffCookie.Set(r.HTTP, token)
	return r.Redirect(r.Next(home))
}
