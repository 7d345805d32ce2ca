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

const shownMessages = 100

// addPages serves the inbox, and the page that stands in for Checkout.
func (p *Providers) addPages(routes *http.ServeMux) {
	pages := template.Must(template.New("").Funcs(template.FuncMap{"link": regexp.MustCompile(`http://\S+`).FindString}).Parse(pagesHTML))
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		messages := p.Messages()
		slices.Reverse(messages)
		_ = pages.ExecuteTemplate(w, "inbox", messages[:min(len(messages), shownMessages)]) // The browser may have gone.
	})
	routes.HandleFunc("POST /reply", func(w http.ResponseWriter, r *http.Request) {
		text := p.Reply(r.FormValue("from"), r.FormValue("body"))
		goOn(w, r, "/", p.atAnyNode(func(node string) error { return text.Deliver(r.Context(), node) }))
	})
	routes.HandleFunc("GET /pay/{id}", func(w http.ResponseWriter, r *http.Request) {
		_ = pages.ExecuteTemplate(w, "pay", p.Session(r.URL.Path)) // The browser may have gone.
	})
	routes.HandleFunc("POST /pay/{id}", func(w http.ResponseWriter, r *http.Request) {
		returnURL, err := p.Complete(r.URL.Path, Card(r.FormValue("card")))
		if err == nil {
			err = p.atAnyNode(func(node string) error { return p.Notify(r.Context(), node, r.URL.Path, "completed") })
		}
		goOn(w, r, returnURL, err)
	})
}

func (p *Providers) atAnyNode(deliver func(node string) error) error {
	p.mu.Lock()
	nodes := p.nodes
	p.mu.Unlock()
	err := errors.New("the cluster has not started")
	for _, node := range nodes {
		if err = deliver(node); err == nil {
			break
		}
	}
	return err
}

func goOn(w http.ResponseWriter, r *http.Request, to string, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	http.Redirect(w, r, to, http.StatusSeeOther)
}
