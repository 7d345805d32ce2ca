package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/generate"
)

// showDemo creates venues with bookings for the staff's pages to show. A failure is not fatal, since the cluster is
// useful without them.
func showDemo(ctx context.Context, cluster *devcluster.Cluster) {
	admin := cluster.Client()
	defer admin.Close()
	if err := generate.Demo(ctx, admin, time.Now()); err != nil && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, "The demo venues are incomplete:", err)
	}
}

// pageLinks lists the pages, with a link that signs in as each role.
func pageLinks(ctx context.Context, cluster *devcluster.Cluster, inbox string) string {
	site, admin := cluster.Nodes[0].URL, cluster.Client()
	defer admin.Close()
	var b strings.Builder
	line := func(who, where string) { fmt.Fprintf(&b, "  %-10s %s\n", who, where) }
	b.WriteString("In a browser:\n\n")
	var hostsPage string
	if _, err := admin.Restaurant(ctx, generate.DemoRestaurant, client.Strong()); err == nil {
		hostsPage = "?next=/staff/venues/" + generate.DemoRestaurant
	}
	line("Guest", site+"/  (sign in with any email address)")
	line("Inbox", inbox+"/  (codes, texts and mail arrive here)")
	for _, role := range []struct {
		who, page string
		grant     wire.Grant
	}{
		{"Host", hostsPage, wire.Grant{Role: wire.RoleHost, Venues: []string{generate.DemoRestaurant, generate.DemoHotel}}},
		{"Manager", "", wire.Grant{
			Role:   wire.RoleManager,
			Venues: []string{generate.DemoRestaurant, generate.DemoHotel, "my-restaurant", "my-hotel"},
		}},
		{"Operator", "", wire.Grant{Role: wire.RoleOperator}},
	} {
		role.grant.Name, role.grant.ExpiresAt = "maitred dev", time.Now().AddDate(0, 0, 30).Format(time.RFC3339)
		if token, err := admin.IssueToken(ctx, role.grant); err != nil {
			line(role.who, "no link: "+err.Error())
		} else {
			line(role.who, site+"/staff/sign-in"+role.page+"#"+token.Token)
		}
	}
	line("Admin", site+"/staff/sign-in#"+url.PathEscape(cluster.Token))
	line("API", site+"/reference")
	return b.String() + "\n"
}
