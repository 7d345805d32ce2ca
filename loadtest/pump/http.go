package pump

import (
	"bytes"
	"errors"

	"github.com/valyala/fasthttp"
)

// Answer is an HTTP/1.1 response. It points into what it was read from.
type Answer struct {
	Status     int
	head, Body []byte
}

// ReadAnswer reads a response that states its length, if all of it is there.
func ReadAnswer(arrived []byte) (a Answer, whole bool, err error) {
	const version = "HTTP/1.1 "
	a.head, a.Body, whole = bytes.Cut(arrived, []byte("\r\n\r\n"))
	if !whole {
		return a, false, nil
	}
	length := a.Number("Content-Length")
	if length < 0 || len(a.Body) > length || !bytes.HasPrefix(a.head, []byte(version)) {
		return a, false, errors.New("the answer is not HTTP/1.1 with a Content-Length")
	}
	a.Status, err = fasthttp.ParseUint(a.head[len(version) : len(version)+3])
	return a, len(a.Body) == length, err
}

// Number is the value of a header, or -1 if it is absent or no number.
func (a Answer) Number(name string) int {
	for line := range bytes.Lines(a.head) {
		if len(line) > len(name) && line[len(name)] == ':' && bytes.EqualFold(line[:len(name)], []byte(name)) {
			if number, err := fasthttp.ParseUint(bytes.TrimSpace(line[len(name)+1:])); err == nil {
				return number
			}
		}
	}
	return -1
}
