package api

import (
	"bytes"
	"net/netip"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"
)

// headerClient carries the client's address to the leader. The first node always overwrites it.
const headerClient = "Maitred-Client"

func (s *Server) noteClient(r *request) {
	peer, _ := netip.AddrFromSlice(r.http.RemoteIP())
	header := &r.http.Request.Header
	forwardedFor := string(bytes.Join(header.PeekAll(fasthttp.HeaderXForwardedFor), []byte(",")))
	header.Del(headerClient)
	header.Set(headerClient, clientBehind(s.proxies, peer, forwardedFor).String())
}

func (r *request) client() netip.Addr {
	address, _ := netip.ParseAddr(string(r.http.Request.Header.Peek(headerClient)))
	return address
}

// clientBehind reads X-Forwarded-For from its end, for as long as a trusted proxy
// wrote the entry. What lies before that is the client's own claim.
func clientBehind(proxies []netip.Prefix, peer netip.Addr, forwardedFor string) netip.Addr {
	client := peer.Unmap()
	for _, entry := range slices.Backward(strings.Split(forwardedFor, ",")) {
		before, err := netip.ParseAddr(strings.TrimSpace(entry))
		if err != nil || !slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(client) }) {
			break
		}
		client = before.Unmap()
	}
	return client
}
