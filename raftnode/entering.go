package raftnode

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/raft"

	"github.com/maitred/maitred/internal/sleep"
	"github.com/maitred/maitred/raftnode/peer"
)

// enterCluster founds or joins a cluster, starts Raft, and then keeps this node's membership up to date.
func (n *Node) enterCluster() error {
	if n.disk.identity.Load().Cluster == "" {
		discover := n.foundCluster
		if n.config.Join != "" {
			discover = n.join
		}
		if err := n.retryUntilDone("waiting for peers", discover); err != nil {
			return err
		}
	}
	if err := n.checkOldCluster(); err != nil {
		return err
	}
	if err := n.startRaft(); err != nil {
		return err
	}
	n.tasks.Go(func() {
		for !n.caughtUp.Load() && n.running.Err() == nil {
			n.caughtUp.Store(n.CatchUp(time.Now().Add(surveyInterval)) == nil)
		}
	})
	for {
		if err := n.retryUntilDone("waiting for the cluster", n.maintainMembership); err != nil {
			return err
		}
		if !sleep.For(n.running, surveyInterval) {
			return nil
		}
	}
}

// retryUntilDone repeats step until it succeeds or returns a *Refusal. Meanwhile it logs the message waiting.
func (n *Node) retryUntilDone(waiting string, step func() error) error {
	for nextNotice := time.Now().Add(2 * time.Second); ; {
		err := step()
		if _, refused := errors.AsType[*Refusal](err); err == nil || refused {
			return err
		}
		if !sleep.For(n.running, retryPause) {
			return n.running.Err()
		}
		if time.Now().After(nextNotice) {
			n.log.Warn(waiting, "cause", err)
			nextNotice = time.Now().Add(repeatPause)
		}
	}
}

// foundCluster forms a cluster once every peer has reported its ID. If the peers have
// formed it already, this node takes the list of founders from them.
func (n *Node) foundCluster() error {
	names := slices.Sorted(maps.Keys(n.config.Peers))
	founders := make([]raft.Server, len(names))
	for i, name := range names {
		founders[i].Address = raft.ServerAddress(n.config.Peers[name])
	}
	reports, errs := each(founders, func(at raft.Server) (report, error) {
		if string(at.Address) == n.config.Address {
			return n.report(), nil
		}
		return n.hello(n.running, at)
	})
	for _, theirs := range reports {
		if theirs.Cluster != "" {
			return n.followFounder(theirs)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for i, theirs := range reports {
		if nameOf(theirs.ID) != names[i] {
			return refuse("--peers lists %s as %s, but that node is %s",
				founders[i].Address, names[i], nameOf(theirs.ID))
		}
		if theirs.Origin != n.disk.identity.Load().Origin {
			return fmt.Errorf("%s does not start from the same data as this node: "+
				"restore the same backup, with the same journal, into every node's directory", names[i])
		}
		founders[i].ID = theirs.ID
	}
	return n.becomeFounder(founders)
}

func (n *Node) followFounder(theirs report) error {
	if _, founder := find(theirs.Founders, n.id); founder {
		return n.becomeFounder(theirs.Founders)
	}
	if _, known := findName(slices.Concat(theirs.Members, theirs.Founders), n.config.ID); known {
		return wiped(n.config.ID)
	}
	return refuse("%s is in a running cluster that this node did not found: "+
		"start with --join %[1]s in place of --peers", theirs.Address)
}

// wiped refuses a node whose name the cluster lists with another instance.
func wiped(name string) error {
	return expelled(name, "the cluster knows "+name+" by another data directory, "+
		"and a node that has lost its votes must not vote again")
}

func (n *Node) becomeFounder(founders []raft.Server) error {
	return n.disk.amend(func(who *identity) { who.found(founders) })
}

// found derives the cluster's ID from its founders' IDs, so that they all compute
// the same one and no other cluster has it.
func (i *identity) found(founders []raft.Server) {
	digest := sha256.New()
	for _, founder := range founders {
		fmt.Fprintln(digest, founder.ID)
	}
	i.Cluster, i.Founders, i.Admitted = fmt.Sprintf("%x", digest.Sum(nil)[:8]), founders, true
}

// join learns which cluster to enter. maintainMembership then asks to be let in.
func (n *Node) join() error {
	if n.disk.identity.Load().Origin != "" {
		return refuse("%s holds restored data, which can only found a cluster: "+
			"start with --peers, or --join from an empty directory", n.config.Dir)
	}
	theirs, err := n.hello(n.running, raft.Server{Address: raft.ServerAddress(n.config.Join)})
	switch {
	case errors.Is(err, peer.ErrSecret):
		return refuse("%v: set MAITRED_CLUSTER_SECRET to that cluster's", err)
	case err != nil:
		return err
	case theirs.ID == n.id:
		return refuse("--join names this node itself: give the Raft address of a running member")
	case theirs.Cluster == "":
		return fmt.Errorf("%s has no cluster yet", n.config.Join)
	}
	return n.disk.amend(func(who *identity) { who.Cluster, who.Supersedes = theirs.Cluster, theirs.Supersedes })
}
