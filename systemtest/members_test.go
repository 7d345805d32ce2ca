package systemtest

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/clustertest"
)

// expelled is the exit status of a node that cannot come back as it is.
const expelled = 78

func TestStatusAsNodesGoDown(t *testing.T) {
	s := open(t, devcluster.Config{})
	s.run("cluster", "status").says("n1", "n3", "leader", "follower", s.Nodes[1].Raft)
	s.run("cluster", "safe-to-stop", "n1").says("yes")
	s.refused("cluster", "safe-to-stop", "n9").says("no node")
	s.refused("cluster", "status", "--token", strings.Repeat("x", 40)).says("unauthorized")

	s.Nodes[2].Kill()
	s.refused("cluster", "status").says("n3: this node does not answer")
	s.refused("cluster", "safe-to-stop", "n1").says("too few voters")
	s.refused("cluster", "verify").says("could not be compared")
	s.refused("cluster", "remove", "n1").says("would_lose_quorum")

	s.Nodes[1].Kill()
	s.listed(s.Nodes[0], func(n wire.Node) bool {
		return n.Reachable && !n.Ready && n.AppliedIndex > 0 && n.Disk.StateBytes > 0 && n.Release != ""
	})
}

func TestGrowFromOneNodeAndShrinkAgain(t *testing.T) {
	s := open(t, devcluster.Config{Nodes: 1})
	first := s.Nodes[0]
	s.whileBusy(func() {
		s.listed(s.add(first), votes)
		s.listed(s.add(first), votes)
		replica := s.add(first, "--replica")
		s.listed(replica, func(n wire.Node) bool { return n.Role == wire.RoleReplica && n.Ready && !n.Voter })
		s.check(s.bookOne(t.Context(), replica.Client))
	})
	s.client = s.Client()
	s.whileBusy(func() {
		leader := s.leader()
		s.run("cluster", "remove", leader.ID).says("Removed")
		s.exits(leader, expelled, "was removed")
	})
	s.refused("cluster", "remove", "n9").says("not_found")
	s.intact()
}

func TestReplaceANodeThatLostItsDisk(t *testing.T) {
	s := open(t, devcluster.Config{})
	lost := s.leader()
	s.whileBusy(func() {
		lost.Kill()
		s.check(os.RemoveAll(lost.Dir))
		s.check(lost.Start())
		s.exits(lost, expelled, "maitred cluster remove "+lost.ID, "--join")

		s.run("cluster", "remove", lost.ID)
		lost.Membership = []string{"--join", s.Others(lost)[0].Raft}
		s.start(lost)
		s.listed(lost, votes)
	})
	s.intact()
}

func TestMoveANodeToADNSName(t *testing.T) {
	s := open(t, devcluster.Config{})
	moved := s.leader()
	free, err := devcluster.FreeAddresses(1)
	s.check(err)
	_, port, _ := net.SplitHostPort(free[0])
	address := "localhost:" + port
	s.whileBusy(func() {
		moved.Membership = []string{"--peers", strings.Replace(moved.Membership[1], moved.Raft, address, 1)}
		moved.Raft, moved.Args = address, []string{"--raft-listen", free[0]}
		s.check(moved.Restart(t.Context()))
		s.listed(moved, func(n wire.Node) bool { return votes(n) && n.Address == address })
	})
	s.check(s.Stop()) // The others' flags still have the old address.
	s.check(s.Start(t.Context()))
	s.intact()
}

// Moves are tested only on real processes. Raft reads a follower's ID unlocked
// while a move stores that same ID again, which is harmless but trips the race detector.
func TestMoveEveryNodeAtOnce(t *testing.T) {
	s := open(t, devcluster.Config{})
	addresses, err := devcluster.FreeAddresses(len(s.Nodes))
	s.check(errors.Join(err, s.Stop()))
	var peers []string
	for i, n := range s.Nodes {
		n.Raft = addresses[i]
		peers = append(peers, n.ID+"="+n.Raft)
	}
	for _, n := range s.Nodes {
		n.Membership = []string{"--peers", strings.Join(peers, ",")}
	}
	s.check(s.Start(t.Context()))
	for _, moved := range s.Nodes {
		s.listed(moved, func(n wire.Node) bool { return votes(n) && n.Address == moved.Raft })
	}
	s.intact()
}

func TestFindAndMendAWrongClock(t *testing.T) {
	s := open(t, devcluster.Config{Binary: clustertest.FaultsBinary(t)})
	wrong, offset := s.Nodes[2], filepath.Join(t.TempDir(), "offset")
	s.whileBusy(func() {
		s.check(errors.Join(wrong.Stop(), os.WriteFile(offset, []byte("1h"), 0o600), wrong.Start("MAITRED_CLOCK_FILE="+offset)))
		s.listed(wrong, func(n wire.Node) bool { return strings.Contains(n.Trouble, "clock") && n.ClockSkewMs > 59*60*1000 })
		s.check(os.WriteFile(offset, []byte("0s"), 0o600))
		s.listed(wrong, votes)
	})
	s.intact()
}

// roll restarts the nodes one at a time, the leader first.
func (s *site) roll(change func(*devcluster.Node)) {
	s.t.Helper()
	leader := s.leader()
	for _, n := range append([]*devcluster.Node{leader}, s.Others(leader)...) {
		s.until(n.ID+" to be safe to stop", func() error { return s.try("cluster", "safe-to-stop", n.ID).err })
		change(n)
		s.check(n.Restart(s.t.Context()))
	}
}

func TestRollingRestartFailsNoRequest(t *testing.T) {
	s := open(t, devcluster.Config{})
	first := s.leader()
	s.whileBusy(func() { s.roll(func(*devcluster.Node) {}) })
	s.check(s.logged(first, "handing over the lead"))
	s.intact()
}

func TestChangeTheClusterSecret(t *testing.T) {
	s := open(t, devcluster.Config{})
	secret := "MAITRED_CLUSTER_SECRET=" + strings.Repeat("new", 12)
	s.whileBusy(func() {
		s.roll(func(n *devcluster.Node) { n.Env = append(n.Env, secret, "MAITRED_OLD_CLUSTER_SECRET="+s.Secret) })
		s.roll(func(n *devcluster.Node) { n.Env = append(n.Env, "MAITRED_OLD_CLUSTER_SECRET=") })
	})
	s.intact()
	outdated, err := s.Add(s.Nodes[0])
	s.check(errors.Join(err, outdated.Start()))
	s.exits(outdated, expelled, "another cluster secret")
}
