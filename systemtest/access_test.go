package systemtest

import (
	"net/http"
	"strings"
	"testing"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
)

func TestServeTakesTheSettingsForTheOpenInternet(t *testing.T) {
	const origin = "https://book.example.com"
	s := open(t, devcluster.Config{Nodes: 1, Args: []string{"--cors-origins", "http://localhost:3000," + origin, "--trusted-proxies", "10.0.0.0/8,::1/128"}})
	request, err := http.NewRequest("OPTIONS", s.Nodes[0].URL+"/v1/reservations", nil)
	s.check(err)
	request.Header.Set("Origin", origin)
	response, err := http.DefaultClient.Do(request)
	s.check(err)
	response.Body.Close()
	if response.StatusCode != http.StatusNoContent || response.Header.Get("Access-Control-Allow-Origin") != origin {
		t.Errorf("the preflight got %s, %v", response.Status, response.Header)
	}
	for flag, bad := range map[string]string{"--cors-origins": "*", "--trusted-proxies": "proxy", "--codes-per-day": "0"} {
		s.refused("serve", "--id", "n9", "--dir", t.TempDir(), flag, bad).says(flag)
	}
}

func TestTokensOutliveARestartAndLinksLastAsLongAsTheirSecret(t *testing.T) {
	s := open(t, devcluster.Config{Nodes: 1})
	n, ctx := s.Nodes[0], t.Context()
	made, err := n.Client.Book(ctx, booking(1))
	s.check(err)
	link, err := n.Client.Link(ctx, made.ID)
	s.check(err)
	operator, err := n.Client.IssueToken(ctx, wire.Grant{Role: wire.RoleOperator})
	s.check(err)
	for _, want := range []int{http.StatusOK, http.StatusUnauthorized} {
		s.check(n.Restart(ctx))
		if status, body := s.get(n.URL+"/v1/reservations/"+made.ID, link.Token); status != want {
			t.Errorf("the link got %d, want %d: %s", status, want, body)
		}
		if status, _ := s.get(n.URL+"/metrics", operator.Token); status != http.StatusOK {
			t.Errorf("the operator got %d", status)
		}
		n.Env = append(n.Env, "MAITRED_LINK_SECRET="+strings.Repeat("k", 32))
	}
}
