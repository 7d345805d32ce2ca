package main

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/loadtest/localcluster"
)

// pageLinks lists the pages, with a link that signs in as each role.
func pageLinks(ctx context.Context, cluster *localcluster.Cluster, inbox string) string {
	site, admin := cluster.Nodes[0].URL, cluster.Client()
	defer admin.Close()
	var b strings.Builder
	line := func(who, where string) { fmt.Fprintf(&b, "  %-10s %s\n", who, where) }
	b.WriteString("In a browser:\n\n")
	line("Guest", site+"/  (sign in with any email address)")
	line("Inbox", inbox+"/  (codes, texts and mail arrive here)")
	for _, role := range []struct {
		who   string
		grant wire.Grant
	}{
		{"Host", wire.Grant{Role: wire.RoleHost, Venues: []string{"demo", "demo-hotel"}}},
		{"Manager", wire.Grant{Role: wire.RoleManager, Venues: []string{"demo", "demo-hotel", "my-restaurant", "my-hotel"}}},
		{"Operator", wire.Grant{Role: wire.RoleOperator}},
	} {
		role.grant.Name, role.grant.ExpiresAt = "maitred dev", time.Now().AddDate(0, 0, 30).Format(time.RFC3339)
		if token, err := admin.IssueToken(ctx, role.grant); err != nil {
			line(role.who, "no link: "+err.Error())
		} else {
			line(role.who, site+"/staff/sign-in#"+token.Token)
		}
	}
	line("Admin", site+"/staff/sign-in#"+url.PathEscape(cluster.Token))
	line("API", site+"/reference")
	return b.String() + "\n"
}
