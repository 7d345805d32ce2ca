package standin

import (
	_ "embed"
	"errors"
	"html/template"
	"net/http"
	"regexp"
	"slices"
)

//go:embed pages.html
var pagesHTML string

// mostShown bounds a page's messages or charges.
const mostShown = 100

func newestFirst[T any](all []T) []T {
	slices.Reverse(all)
	return all[:min(len(all), mostShown)]
}

// addPages serves the inbox, and the pages that stand in for Stripe's Checkout, onboarding and dashboard.
func (p *Providers) addPages(routes *http.ServeMux) {
	functions := template.FuncMap{"link": regexp.MustCompile(`http://\S+`).FindString}
	pages := template.Must(template.New("").Funcs(functions).Parse(pagesHTML))
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		_ = pages.ExecuteTemplate(w, "inbox", newestFirst(p.Messages())) // The browser may have gone.
	})
	routes.HandleFunc("POST /reply", func(w http.ResponseWriter, r *http.Request) {
		text := p.Reply(r.FormValue("from"), r.FormValue("body"))
		redirectOrFail(w, r, "/", p.atAnyNode(func(node string) error { return text.Deliver(r.Context(), node) }))
	})
	routes.HandleFunc("GET /pay/{id}", func(w http.ResponseWriter, r *http.Request) {
		_ = pages.ExecuteTemplate(w, "pay", p.Session(r.URL.Path)) // The browser may have gone.
	})
	routes.HandleFunc("POST /pay/{id}", func(w http.ResponseWriter, r *http.Request) {
		returnURL, err := p.Complete(r.URL.Path, Card(r.FormValue("card")))
		if err == nil {
			err = p.atAnyNode(func(node string) error { return p.Notify(r.Context(), node, r.URL.Path, "completed") })
		}
		redirectOrFail(w, r, returnURL, err)
	})
	routes.HandleFunc("GET /onboard/{id}", func(w http.ResponseWriter, _ *http.Request) {
		_ = pages.ExecuteTemplate(w, "onboard", nil) // The browser may have gone.
	})
	routes.HandleFunc("POST /onboard/{id}", func(w http.ResponseWriter, r *http.Request) {
		returnURL, err := p.Onboard(r.URL.Path, true)
		p.sendEventsAndRedirect(w, r, returnURL, err)
	})
	routes.HandleFunc("GET /stripe", func(w http.ResponseWriter, _ *http.Request) {
		_ = pages.ExecuteTemplate(w, "dashboard", newestFirst(p.Charges())) // The browser may have gone.
	})
	routes.HandleFunc("POST /stripe", func(w http.ResponseWriter, r *http.Request) {
		p.sendEventsAndRedirect(w, r, "/stripe", p.actInDashboard(r))
	})
}

func (p *Providers) actInDashboard(r *http.Request) (err error) {
	switch id, act := r.FormValue("id"), r.FormValue("act"); act {
	case "refund":
		_, err = p.RefundInDashboard(id, amountIn(r, "amount"))
	case "hold", "stop-holding":
		p.HoldRefunds(act == "hold")
	case "succeed", "fail":
		p.EndRefund(id, act == "succeed")
	case "dispute":
		err = p.OpenDispute(id)
	case "win", "lose":
		p.EndDispute(id, act == "win")
	}
	return err
}

func (p *Providers) sendEventsAndRedirect(w http.ResponseWriter, r *http.Request, to string, err error) {
	if err == nil {
		err = p.atAnyNode(func(node string) error { return p.SendEvents(r.Context(), node) })
	}
	redirectOrFail(w, r, to, err)
}

func (p *Providers) atAnyNode(deliver func(node string) error) error {
	p.mu.Lock()
	nodes := p.nodes
	p.mu.Unlock()
	err := errors.New("the cluster has not started")
	for _, node := range nodes {
		err = deliver(node)
		if err == nil {
			break
		}
	}
	return err
}

func redirectOrFail(w http.ResponseWriter, r *http.Request, to string, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	http.Redirect(w, r, to, http.StatusSeeOther)
}
