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

// clientOf returns the address of whoever made a request, and notes it there for the leader.
func (s *Server) clientOf(ctx *fasthttp.RequestCtx, forwarded bool) netip.Addr {
	header := &ctx.Request.Header
	if forwarded {
		client, _ := netip.ParseAddr(string(header.Peek(headerClient)))
		return client
	}
	peer, _ := netip.AddrFromSlice(ctx.RemoteIP())
	forwardedFor := string(bytes.Join(header.PeekAll(fasthttp.HeaderXForwardedFor), []byte(",")))
	client := clientBehind(s.proxies, peer, forwardedFor)
	header.Del(headerClient)
	header.Set(headerClient, client.String())
	return client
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
