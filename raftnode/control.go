package raftnode

import (
	"bytes"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/internal/sleep"
	"github.com/maitred/maitred/raftnode/peer"
)

// The calls that nodes make of each other, as JSON over HTTP. Releases run side
// by side, so a call or a field may be added but never changed.
const (
	callHello   = "/hello"
	callBarrier = "/barrier"
	callEnroll  = "/enroll"
	callRemove  = "/remove"
	callVerify  = "/verify"
	callAudit   = "/audit"
	callDiffers = "/differs"
	callAdopt   = "/adopt"
	callState   = "/state" // Its answer is a snapshot's stream.
)

const maxControlBytes = 1 << 20

type nothing struct{}

func (n *Node) serveControl() {
	calls := http.NewServeMux()
	calls.Handle(callHello, answer(n, n.answerHello))
	calls.Handle(callBarrier, answer(n, func(context.Context, nothing) (uint64, error) { return n.barrierForFollower() }))
	calls.Handle(callEnroll, answer(n, n.answerEnroll))
	calls.Handle(callRemove, answer(n, n.answerRemove))
	calls.Handle(callVerify, answer(n, n.answerVerify))
	calls.Handle(callAudit, answer(n, n.answerAudit))
	calls.Handle(callDiffers, answer(n, n.answerDiffers))
	calls.Handle(callAdopt, answer(n, n.answerAdopt))
	calls.HandleFunc(callState, n.serveState)
	server := &http.Server{
		Handler:           calls,
		ReadHeaderTimeout: rpcTimeout,
		IdleTimeout:       2 * time.Minute,
		BaseContext:       func(net.Listener) context.Context { return n.running },
		ErrorLog:          slog.NewLogLogger(n.log.Handler(), slog.LevelWarn),
	}
	n.fail(fmt.Errorf("serve peers: %w", server.Serve(n.port.Listener(peer.Control))))
	server.Shutdown(context.Background())
}

func answer[In, Out any](n *Node, handle func(context.Context, In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		var out any
		body, err := io.ReadAll(io.LimitReader(r.Body, maxControlBytes))
		err = errors.Join(err, json.Unmarshal(body, &in), n.running.Err())
		if err == nil {
			out, err = handle(r.Context(), in)
		}
		if refusal, final := errors.AsType[*Refusal](err); final {
			w.WriteHeader(http.StatusConflict)
			out = refusal
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		json.NewEncoder(w).Encode(out)
	}
}

// dial connects to a member or, if id is empty, to whoever is at address.
func (n *Node) dial(ctx context.Context, protocol peer.Protocol, id raft.ServerID, address string) (net.Conn, error) {
	var to peer.Identity
	if id != "" {
		to = peer.Identity{Cluster: n.disk.identity.Load().Cluster, Member: string(id)}
	}
	return n.port.Dial(ctx, protocol, address, to)
}

// controlHost makes a host name of a member and its address, so that a pooled
// connection is used only for the member that it was opened to.
func controlHost(id raft.ServerID, address string) string {
	return hex.EncodeToString([]byte(string(id) + " " + address))
}

func (n *Node) newControlClient() *http.Client {
	return &http.Client{Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, hostPort string) (net.Conn, error) {
			route, err := hex.DecodeString(strings.TrimSuffix(hostPort, ":80"))
			if err != nil {
				return nil, err
			}
			id, address, _ := strings.Cut(string(route), " ")
			return n.dial(ctx, peer.Control, raft.ServerID(id), address)
		},
		MaxIdleConnsPerHost: 4,
		IdleConnTimeout:     time.Minute,
	}}
}

// call makes a control call to a member, which may be this node. If the member refuses, the error is a *Refusal.
func (n *Node) call(ctx context.Context, member raft.Server, path string, in, out any) error {
	answer, err := n.post(ctx, member, path, in)
	if err != nil {
		return err
	}
	defer answer.Close()
	body, err := io.ReadAll(io.LimitReader(answer, maxControlBytes))
	if err != nil {
		return err
	}
	return json.Unmarshal(body, out)
}

// post is call for an answer of any size, which the caller reads and closes.
func (n *Node) post(ctx context.Context, member raft.Server, path string, in any) (io.ReadCloser, error) {
	body, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	host := controlHost(member.ID, n.roster.address(member.ID, member.Address))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+host+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := n.control.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err // The URL is only controlHost's encoding, and would confuse a reader.
	}
	if response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		return nil, readFailure(response)
	}
	return response.Body, nil
}

func readFailure(response *http.Response) error {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxControlBytes))
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusConflict {
		return errors.New(string(bytes.TrimSpace(body)))
	}
	refusal := new(Refusal)
	if err := json.Unmarshal(body, refusal); err != nil {
		return err
	}
	return refusal
}

// callLeader makes one attempt, which a change of leader cuts short.
func (n *Node) callLeader(ctx context.Context, path string, in, out any) error {
	l := n.leader.Load()
	if l.ID == "" {
		return ErrNotLeader
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.inOffice, cancel)()
	return n.call(ctx, l.Server, path, in, out)
}

// retryOnLeader repeats a call until a leader answers or refuses it. It gives up once
// attempts have failed for proposalTimeout.
func (n *Node) retryOnLeader(ctx context.Context, path string, in, out any) error {
	for start := time.Now(); ; {
		err := n.callLeader(ctx, path, in, out)
		if _, refused := errors.AsType[*Refusal](err); err == nil || refused {
			return err
		}
		if time.Since(start) > proposalTimeout || !sleep.For(ctx, retryPause) {
			return fmt.Errorf("%w: %v", ErrUnknownOutcome, err)
		}
	}
}
