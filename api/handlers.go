package api

import (
	"github.com/valyala/fasthttp"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/service"
)

// These make the handlers that differ only in their use case.

// paged handles any list whose only parameters are limit and cursor.
func paged[T any](list func(*request, service.Paging) (wire.Page[T], error)) func(*request) error {
	return func(r *request) error {
		paging := r.paging()
		if r.Refusal != nil {
			return r.Refusal
		}
		page, err := list(r, paging)
		return r.answer(fasthttp.StatusOK, &page, err)
	}
}

// listOf handles a list of whatever the caller may see.
func listOf[T any](list func(*service.Call, service.Paging) wire.Page[T]) func(*request) error {
	return paged(func(r *request, paging service.Paging) (wire.Page[T], error) { return list(&r.call, paging), nil })
}

// pageOf handles a list that belongs to whatever the path's ID names.
func pageOf[T any](list func(string, service.Paging) (wire.Page[T], error)) func(*request) error {
	return paged(func(r *request, paging service.Paging) (wire.Page[T], error) { return list(r.segment("id"), paging) })
}

// byID handles a write to whatever the path's ID names, with no body either way.
func byID(do func(*service.Call, string) error) func(*request) error {
	return func(r *request) error { return r.answerNothing(do(&r.call, r.segment("id"))) }
}

// storing handles a write that takes a whole document and answers with it as stored.
func storing[Doc any](status int, versionOf func(*Doc) uint64, store func(*request, *Doc) (Doc, error)) func(*request) error {
	return func(r *request) error {
		var given Doc
		if err := r.decode(&given); err != nil {
			return err
		}
		stored, err := store(r, &given)
		return r.answerVersion(status, &stored, versionOf(&stored), err)
	}
}

// creating handles the POST of a document.
func creating[Doc any](versionOf func(*Doc) uint64, create func(*service.Call, *Doc) (Doc, error)) func(*request) error {
	return storing(fasthttp.StatusCreated, versionOf, func(r *request, doc *Doc) (Doc, error) { return create(&r.call, doc) })
}

// replacing handles the PUT of the document that the path's ID names.
func replacing[Doc any](versionOf func(*Doc) uint64, replace func(*service.Call, string, *Doc) (Doc, error)) func(*request) error {
	return storing(fasthttp.StatusOK, versionOf, func(r *request, doc *Doc) (Doc, error) { return replace(&r.call, r.segment("id"), doc) })
}
