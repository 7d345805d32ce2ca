package client

import (
	"strconv"

	"github.com/valyala/fasthttp"
)

// query is an encoded query string, with its question mark. Its methods leave
// out zero values, so that the server's defaults apply.
type query []byte

func (q *query) name(name string) {
	separator := byte('&')
	if len(*q) == 0 {
		separator = '?'
		*q = make(query, 0, 128)
	}
	*q = append(append(append(*q, separator), name...), '=')
}

func (q *query) text(name, value string) {
	if value != "" {
		q.name(name)
		*q = fasthttp.AppendQuotedArg(*q, []byte(value))
	}
}

func (q *query) number(name string, value int) {
	if value != 0 {
		q.name(name)
		*q = strconv.AppendInt(*q, int64(value), 10)
	}
}

// position adds both coordinates even if they are zero, since 0, 0 is a real place.
func (q *query) position(lat, lng float64) {
	q.name("lat")
	*q = strconv.AppendFloat(*q, lat, 'f', -1, 64)
	q.name("lng")
	*q = strconv.AppendFloat(*q, lng, 'f', -1, 64)
}
