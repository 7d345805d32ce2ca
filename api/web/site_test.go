package web_test

import (
	"testing"

	"github.com/maitred/maitred/api/web/webtest"
	"github.com/maitred/maitred/api/wire"
)

func TestMain(m *testing.M) { webtest.Main(m) }

func TestStaffSignInWithALinkAndOutAgain(t *testing.T) {
	site := webtest.Shared(t)
	tab := site.Tab(t)
	tab.Open("/staff/sign-in")
	for _, role := range []string{wire.RolePartner, wire.RolePayments} {
		tab.Open("/staff/sign-in")
		tab.Fill("Token", issue(t, site, role).Token)
		tab.Tap("Sign in")
		tab.See("That is not a staff token")
	}
	tab.Shot("staff-sign-in")
	tab.SignInAs(site.Cluster.Token)
	if cookies := webtest.Eval[string](tab, "document.cookie"); cookies != "" {
		t.Errorf("scripts can read %q", cookies)
	}
	tab.Open("/staff/sign-in")
	tab.Tap("Sign out")
	tab.Lacks("Sign out")
	tab.Open("/no/such/page")
	tab.See("We cannot find that")
	tab.Shot("not-found")
}

func issue(t testing.TB, site *webtest.Site, role string) wire.Token {
	t.Helper()
	token, err := site.Admin.IssueToken(t.Context(), wire.Grant{Role: role})
	if err != nil {
		t.Fatal(err)
	}
	return token
}
