package raftnode

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/internal/sleep"
)

// VerifyTimeout bounds one comparison of the replicas.
const VerifyTimeout = 4 * time.Minute

// Verdict is the outcome of comparing the replicas at one index.
type Verdict struct {
	// OK means that every member was compared, and that all is well.
	OK       bool      `json:"ok"`
	Index    uint64    `json:"index"`
	Replicas []Finding `json:"replicas"`
}

// result is ok, failed, or incomplete if all that went wrong is that a member could not be compared.
func (v Verdict) result() string {
	switch {
	case v.OK:
		return "ok"
	case slices.ContainsFunc(v.Replicas, func(f Finding) bool { return f.Error != "" }) &&
		!slices.ContainsFunc(v.Replicas, func(f Finding) bool { return f.Differs || len(f.Faults) > 0 }):
		return "incomplete"
	}
	return "failed"
}

// Verified sums up a Verdict. The node that led it remembers it until it stops.
type Verified struct {
	At     time.Time `json:"at"`
	Index  uint64    `json:"index"`
	Result string    `json:"result"`
}

// Finding is one member's part in a Verdict.
type Finding struct {
	ID           string `json:"id"`
	Hash         string `json:"hash"`
	Reservations int    `json:"reservations"`
	// Faults are the counters that disagree with a recount of the reservations.
	Faults []string `json:"faults"`
	// Differs means that a majority of the voters agree on another hash.
	Differs bool `json:"differs"`
	// Error says why the member could not be compared.
	Error string `json:"error"`
}

// Verify has every member hash its state and recount its counters at one index.
// A member that differs from the majority stops serving.
func (n *Node) Verify(ctx context.Context) (Verdict, error) {
	var verdict Verdict
	err := n.retryOnLeader(ctx, callVerify, nothing{}, &verdict)
	return verdict, err
}

func (n *Node) answerVerify(ctx context.Context, _ nothing) (Verdict, error) {
	n.verifying.Lock()
	defer n.verifying.Unlock()
	ctx, cancel := context.WithTimeout(ctx, VerifyTimeout)
	defer cancel()
	id := rand.Uint64() | 1
	result, err := n.Propose(&fsm.Command{Audit: id})
	if err != nil {
		return Verdict{}, err
	}
	members := n.members()
	audits, errs := each(members, func(m raft.Server) (fsm.AuditReport, error) {
		return n.collectAudit(ctx, m, auditRequest{id, result.Index})
	})
	verdict := judge(members, audits, errs)
	for i, finding := range verdict.Replicas {
		if !finding.Differs {
			continue
		}
		if err := n.call(ctx, members[i], callDiffers, verdict.Index, new(nothing)); err != nil {
			n.log.Error("could not stop a replica that differs", "member", finding.ID, "cause", err)
		}
	}
	n.metrics.verifications.WithLabelValues(verdict.result()).Inc()
	n.verified.Store(&Verified{At: n.config.Clock(), Index: verdict.Index, Result: verdict.result()})
	return verdict, nil
}

type auditRequest struct {
	ID    uint64 `json:"id"`
	Index uint64 `json:"index"`
}

func (n *Node) answerAudit(ctx context.Context, request auditRequest) (fsm.AuditReport, error) {
	if !n.state.Await(request.Index, time.Now().Add(proposalTimeout)) {
		return fsm.AuditReport{}, ErrBehind
	}
	return n.state.AuditResult(ctx, request.ID)
}

// collectAudit waits for a member's audit for as long as that member is up.
func (n *Node) collectAudit(ctx context.Context, member raft.Server, request auditRequest) (fsm.AuditReport, error) {
	ctx, cancel := n.whileUp(ctx, member.ID)
	defer cancel()
	var audit fsm.AuditReport
	err := n.call(ctx, member, callAudit, request, &audit)
	return audit, err
}

func judge(members []raft.Server, audits []fsm.AuditReport, errs []error) Verdict {
	hashes := map[raft.ServerID]string{}
	for i, m := range members {
		if errs[i] == nil {
			hashes[m.ID] = audits[i].Hash
		}
	}
	agreed := ""
	for _, hash := range hashes {
		if majority(members, func(id raft.ServerID) bool { return hashes[id] == hash }) {
			agreed = hash
		}
	}
	verdict := Verdict{OK: true}
	for i, audit := range audits {
		finding := Finding{
			ID: nameOf(members[i].ID), Hash: audit.Hash, Reservations: audit.Reservations, Faults: audit.Faults,
		}
		if errs[i] != nil {
			finding.Error = errs[i].Error()
		} else {
			verdict.Index = audit.Index
			finding.Differs = agreed != "" && audit.Hash != agreed
		}
		verdict.OK = verdict.OK && errs[i] == nil && audit.Hash == agreed && len(audit.Faults) == 0
		verdict.Replicas = append(verdict.Replicas, finding)
	}
	return verdict
}

// answerDiffers takes this replica out of service, across restarts. Its log is
// intact, so it goes on voting until it is replaced.
func (n *Node) answerDiffers(_ context.Context, index uint64) (nothing, error) {
	n.log.Error("this replica differs from the majority and has stopped serving: "+
		"remove it, empty its directory and join again", "index", index)
	return nothing{}, n.disk.amend(func(who *identity) { who.DiffersAt = index })
}

func (n *Node) verifyRegularly(inOffice context.Context) {
	for n.config.VerifyEvery > 0 && sleep.For(inOffice, n.config.VerifyEvery) {
		verdict, err := n.answerVerify(inOffice, nothing{})
		if inOffice.Err() == nil && !verdict.OK {
			n.log.Error("background verification did not pass: run `maitred cluster verify`", "cause", err)
		}
	}
}
