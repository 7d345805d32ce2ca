// Package web is what every page stands on: routes, visitors' credentials,
// forms, the layout and the stylesheet. The pages are in its folders.
//
// A page reaches the state only through package service, and asks for the right
// of the API route that does the same. A GET changes nothing. A POST comes from
// this site, carries an idempotency key, and runs on the leader. No page has
// inline script or style.
package web

import (
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/netip"
	"runtime/debug"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/service"
)

//go:embed templates static
var files embed.FS

// Section is the pages for one kind of visitor.
type Section struct {
	// Files has templates/*.html, and may have static/*. All sections' static files share one folder.
	Files fs.FS
	Funcs template.FuncMap
	// Styles are static files that its pages load after site.css.
	Styles  []string
	Visitor Visitor
	Routes  []Route
}

// Route is a page, or the target of a form.
type Route struct {
	Method, Path string
	// Needs is authorised for the path's {id} before Handle runs. If it is empty, Handle must ask.
	Needs  service.Operation
	Reads  Reads
	Handle func(*Request) error
}

// Reads is how current the state must be for a GET.
type Reads int

const (
	// Latest is linearizable.
	Latest Reads = iota
	// Recent is this node's copy, as for a search.
	Recent
	// Local needs no leader. Such a POST, too, runs on the node that took it.
	Local
)

// Site is every section, ready to serve.
type Site struct {
	service *service.Service
	assets  *assets
	// explain gives the status and the refusal that an error amounts to, and logs a fault.
	explain func(path string, err error) (int, *refusal.Refusal)
	pages   []*Page
}

// Page is a route as it is served.
type Page struct {
	Route
	site      *Site
	section   *Section
	templates *template.Template
}

// NewSite panics if a template is broken, since they are all built in.
func NewSite(svc *service.Service, explain func(path string, err error) (int, *refusal.Refusal), sections ...Section) *Site {
	sections = append([]Section{staffSignIn()}, sections...)
	s := &Site{service: svc, explain: explain, assets: loadAssets(sections)}
	sections = append(sections, Section{Files: files, Routes: []Route{
		{Method: "GET", Path: "/static/{version}/{name}", Reads: Local, Handle: s.assets.serve},
		{Method: "GET", Path: NotFoundPath, Reads: Local, Handle: func(*Request) error { return refusal.New(refusal.NotFound, "there is no such page") }},
	}})
	for _, section := range sections {
		templates := template.New("").Funcs(funcs(s.assets)).Funcs(section.Funcs)
		template.Must(template.Must(templates.ParseFS(files, "templates/*.html")).ParseFS(section.Files, "templates/*.html"))
		for _, route := range section.Routes {
			s.pages = append(s.pages, &Page{Route: route, site: s, section: &section, templates: templates})
		}
	}
	return s
}

// NotFoundPath is that of the page for any address that has none.
const NotFoundPath = "/not-found"

// Pages returns every route.
func (s *Site) Pages() []*Page { return s.pages }

// OnLeader reports whether the page is to be served by the leader.
func (p *Page) OnLeader() bool { return p.Method == fasthttp.MethodPost && p.Reads != Local }

// Serve makes one attempt at a request. What it returns is for Fail, unless another attempt is made.
func (p *Page) Serve(ctx *fasthttp.RequestCtx, deadline time.Time, client netip.Addr) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	r := &Request{HTTP: ctx, Call: &service.Call{Deadline: deadline}, Client: client, page: p}
	if ctx.IsPost() {
		err = r.acceptForm()
	} else if p.Reads != Local {
		_, err = p.site.service.Prepare(r.Call, service.Freshness{Strong: p.Reads == Latest, MaxStale: 10 * time.Second})
	}
	if err == nil && p.Needs != "" {
		err = r.Authorize(p.Needs, r.Segment("id"))
	}
	if err != nil {
		return err
	}
	return p.Handle(r)
}

// Fail answers with the page for an error.
func (p *Page) Fail(ctx *fasthttp.RequestCtx, err error) {
	r := &Request{HTTP: ctx, Call: &service.Call{}, page: p}
	status, refused := p.site.explain(p.Path, err)
	if refused.Code == refusal.Unauthorized && p.section.Visitor != LinkHolder {
		_ = r.Redirect(Query(p.section.Visitor.signInPath(), "next", r.returnPath()))
		return
	}
	failure := failureOf(status, refused)
	if failure.Onward = p.section.Visitor.onward(); status >= fasthttp.StatusInternalServerError {
		failure.Retry = r.again()
	}
	ctx.SetStatusCode(status)
	if err := r.Render("failure", failure.Title, failure); err != nil {
		p.site.explain(p.Path, err)
	}
}

// CodeOf returns the code of a refusal, or nothing for any other error.
func CodeOf(err error) refusal.Code {
	if refused, ok := errors.AsType[*refusal.Refusal](err); ok {
		return refused.Code
	}
	return ""
}
