// Package operator has the page that shows the cluster: nodes, storage, the outbox and the last verification.
//
// It answers from whichever node is asked, with or without a leader, and shows nothing of a guest's.
package operator

import (
	"embed"
	"html/template"
	"time"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/fsm/outbox"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/web"
)

//go:embed templates
var files embed.FS

const (
	home        = "/operate"
	shownFailed = 20
)

type pages struct{ svc *service.Service }

// Section is the operators' page.
func Section(svc *service.Service) web.Section {
	p := pages{svc}
	return web.Section{Files: files, Visitor: web.Staff, Funcs: template.FuncMap{"utc": utc, "sentence": web.Sentence}, Routes: []web.Route{
		{Method: "GET", Path: home, Needs: "GET /v1/cluster", Reads: web.Local, Handle: p.show},
		{Method: "GET", Path: home + "/live", Needs: "GET /v1/cluster", Reads: web.Local, Handle: func(r *web.Request) error {
			view, err := p.view()
			if err != nil {
				return err
			}
			return r.RenderPart("cluster", view)
		}},
		{Method: "POST", Path: home + "/verify", Needs: "POST /v1/cluster/verify", Reads: web.Local, Handle: p.action(func(*web.Request) error {
			_, err := svc.Verify()
			return err
		})},
		{Method: "POST", Path: home + "/pause", Needs: "POST /v1/outbox/pause", Handle: p.action(func(r *web.Request) error { return svc.PauseOutbox(r.Call, true) })},
		{Method: "POST", Path: home + "/resume", Needs: "POST /v1/outbox/resume", Handle: p.action(func(r *web.Request) error { return svc.PauseOutbox(r.Call, false) })},
		{Method: "POST", Path: home + "/retry/{id}", Needs: "POST /v1/outbox/entries/{id}/retry", Handle: p.action(func(r *web.Request) error {
			return svc.RetryEntry(r.Call, r.Segment("id"))
		})},
	}}
}

type view struct {
	wire.Cluster
	Unready int
	Outbox  wire.Outbox
	Failed  wire.Page[wire.OutboxEntry]
}

func (p pages) view() (v view, err error) {
	v.Cluster = p.svc.ClusterStatus()
	for _, node := range v.Nodes {
		if !node.Ready {
			v.Unready++
		}
	}
	if v.Outbox, err = p.svc.Outbox(); err == nil {
		v.Failed, err = p.svc.OutboxEntries(outbox.Failed, service.Paging{Limit: shownFailed})
	}
	return v, err
}

func (p pages) show(r *web.Request) error {
	view, err := p.view()
	if err != nil {
		return err
	}
	return r.Render("operate", "Cluster", view)
}

func (p pages) action(do func(*web.Request) error) func(*web.Request) error {
	return func(r *web.Request) error {
		if err := do(r); r.Refused(err) {
			return p.show(r)
		} else if err != nil {
			return err
		}
		return r.Redirect(home)
	}
}

func utc(instant string) string {
	t, _ := time.Parse(time.RFC3339, instant) // That is what the service writes.
	return t.UTC().Format("2 Jan, 15:04:05 UTC")
}
