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
	"github.com/maitred/maitred/internal/service/cluster"
	"github.com/maitred/maitred/internal/service/op"
	"github.com/maitred/maitred/internal/web"
	"github.com/maitred/maitred/internal/words"
)

//go:embed templates
var files embed.FS

const (
	home        = "/operate"
	shownFailed = 20
)

// Section is the operators' page.
func Section() web.Section {
	verify := func(r *web.Request) error {
		_, err := cluster.Verify(r.Call)
		return err
	}
	pause := func(r *web.Request) error { return cluster.PauseOutbox(r.Call, true) }
	resume := func(r *web.Request) error { return cluster.PauseOutbox(r.Call, false) }
	retry := func(r *web.Request) error { return cluster.RetryEntry(r.Call, r.Segment("id")) }
	funcs := template.FuncMap{"utc": utc, "sentence": words.Sentence}
	return web.Section{Files: files, Visitor: web.Staff, Funcs: funcs, Routes: []web.Route{
		{Method: "GET", Path: home, Needs: op.GetCluster, Reads: web.Local, Handle: show},
		{Method: "GET", Path: home + "/live", Needs: op.GetCluster, Reads: web.Local, Handle: refresh},
		{Method: "POST", Path: home + "/verify", Needs: op.VerifyCluster, Reads: web.Local, Handle: action(verify)},
		{Method: "POST", Path: home + "/pause", Needs: op.PauseOutbox, Handle: action(pause)},
		{Method: "POST", Path: home + "/resume", Needs: op.ResumeOutbox, Handle: action(resume)},
		{Method: "POST", Path: home + "/retry/{id}", Needs: op.RetryEntry, Handle: action(retry)},
	}}
}

type view struct {
	cluster.State
	Unready int
	Outbox  wire.Outbox
	Failed  wire.Page[cluster.Entry]
}

func viewOf(r *web.Request) (v view, err error) {
	v.State = cluster.Status(r.Call)
	for _, node := range v.Nodes {
		if !node.Ready {
			v.Unready++
		}
	}
	v.Outbox, err = cluster.Outbox(r.Call)
	if err == nil {
		v.Failed, err = cluster.OutboxEntries(r.Call, outbox.Failed, service.Paging{Limit: shownFailed})
	}
	return v, err
}

func show(r *web.Request) error {
	view, err := viewOf(r)
	if err != nil {
		return err
	}
	return r.Render("operate", "Cluster", view)
}

func refresh(r *web.Request) error {
	view, err := viewOf(r)
	if err != nil {
		return err
	}
	return r.RenderPart("cluster", view)
}

func action(do func(*web.Request) error) func(*web.Request) error {
	return func(r *web.Request) error {
		err := do(r)
		if r.Refused(err) {
			return show(r)
		} else if err != nil {
			return err
		}
		return r.Redirect(home)
	}
}

func utc(t time.Time) string { return t.UTC().Format("2 Jan, 15:04:05 UTC") }
