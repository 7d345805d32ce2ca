package raftnode

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"regexp"
	"time"

	"github.com/hashicorp/raft"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/raftnode/backup"
	"github.com/maitred/maitred/raftnode/peer"
)

// MinSecretLength is the shortest cluster secret that a node takes.
const MinSecretLength = 32

// silenceLimit is how long a leader may go unheard, or go without hearing a
// majority, before it is replaced.
const silenceLimit = 500 * time.Millisecond

// Config describes one node. ID, Dir, Address, Secret, and one of Peers and
// Join are required.
type Config struct {
	ID  string
	Dir string
	// Address is the host:port at which the other nodes reach this one.
	Address string
	// Listen is where to listen, if not at Address. Listener takes its place.
	Listen   string
	Listener net.Listener
	// Dial replaces the network's dialer.
	Dial peer.DialFunc

	// Peers are the founding members' addresses by ID, this node's among them.
	Peers map[string]string
	// Join is the address of any member of a running cluster.
	Join string
	// Replica keeps a node that joins from ever voting.
	Replica bool

	Secret string
	// OldSecret is accepted as well, while the cluster changes its secret.
	OldSecret string

	Observer fsm.Observer
	Clock    func() time.Time
	Logger   *slog.Logger
	Metrics  prometheus.Registerer

	// Release names this build in the cluster's status.
	Release string
	// ZoneRules, if set, returns the version of the node's time zone rules, for the same.
	ZoneRules func() string
	// MinFreeBytes is the free space below which the disk is nearly full. The default
	// is a tenth of the file system, and at most 1 GiB.
	MinFreeBytes uint64
	// VerifyEvery is how often the leader compares the replicas. Zero is never.
	VerifyEvery time.Duration
	// BackupDir, if set, gets a backup every BackupEvery and keeps the newest BackupKeep.
	BackupDir   string
	BackupEvery time.Duration
	BackupKeep  int
	// JournalBucket, if set, gets the journal of revocations and erasures, as BackupDir does.
	JournalBucket backup.JournalPlace
	// SnapshotThreshold is the number of entries between compactions of the
	// log, and TrailingLogs the number that a compaction keeps.
	SnapshotThreshold, TrailingLogs uint64

	// duringLogWrite lets a test stall the disk.
	duringLogWrite func()
	// freeBytes lets a test replace the measured free space.
	freeBytes func() uint64
}

var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func (c *Config) validate() error {
	switch {
	case c.Dir == "":
		return errors.New("a node needs a data directory")
	case len(c.Secret) < MinSecretLength, c.OldSecret != "" && len(c.OldSecret) < MinSecretLength:
		return fmt.Errorf("a cluster secret needs at least %d characters", MinSecretLength)
	case (len(c.Peers) == 0) == (c.Join == ""):
		return errors.New("give either --peers, to found a cluster, or --join, to enter a running one")
	case c.BackupDir != "" && (c.BackupEvery < time.Second || c.BackupKeep < 1):
		return errors.New("--backup-every must be at least 1s, and --backup-keep at least 1")
	case c.VerifyEvery != 0 && c.VerifyEvery < time.Second:
		return errors.New("--verify-every must be at least 1s, or 0 for never")
	case c.Replica && c.Join == "":
		return errors.New("a read replica enters a running cluster: give --join instead of --peers")
	}
	if err := checkMember(c.ID, c.Address); err != nil {
		return err
	}
	if c.Join != "" {
		return checkAddress(c.Join)
	}
	if c.Peers[c.ID] != c.Address {
		return fmt.Errorf("--peers must include this node, as %s=%s", c.ID, c.Address)
	}
	owners := map[string]string{}
	for name, address := range c.Peers {
		if err := checkMember(name, address); err != nil {
			return err
		}
		if other, taken := owners[address]; taken {
			return fmt.Errorf("--peers gives %s to both %s and %s", address, other, name)
		}
		owners[address] = name
	}
	return nil
}

func checkMember(name, address string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("node ID %q must be 1 to 64 letters, digits, hyphens or underscores", name)
	}
	return checkAddress(address)
}

func checkAddress(address string) error {
	host, port, err := net.SplitHostPort(address)
	if err != nil || host == "" || port == "" || port == "0" || net.ParseIP(host).IsUnspecified() {
		return fmt.Errorf("%q is not a host:port that other nodes can reach", address)
	}
	return nil
}

func (c *Config) fillDefaults() {
	if c.Clock == nil {
		c.Clock = time.Now
	}
	if c.Dial == nil {
		c.Dial = new(net.Dialer).DialContext
	}
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.Listen = cmp.Or(c.Listen, c.Address)
	c.SnapshotThreshold = cmp.Or(c.SnapshotThreshold, 2048)
	c.TrailingLogs = cmp.Or(c.TrailingLogs, 16384)
}

func (c *Config) secrets() []string {
	if c.OldSecret == "" {
		return []string{c.Secret}
	}
	return []string{c.Secret, c.OldSecret}
}

func (c *Config) raftConfig(id raft.ServerID) *raft.Config {
	config := raft.DefaultConfig()
	config.LocalID = id
	config.Logger = raftLogger(c.Logger)
	config.HeartbeatTimeout = silenceLimit
	config.ElectionTimeout = silenceLimit
	config.LeaderLeaseTimeout = silenceLimit
	config.CommitTimeout = 20 * time.Millisecond // Followers hear of a commit within twice this, and a respite.
	config.MaxAppendEntries = entriesPerRequest
	config.SnapshotInterval = 250 * time.Millisecond // How often Raft checks the log's length.
	config.SnapshotThreshold = c.SnapshotThreshold
	config.TrailingLogs = c.TrailingLogs
	config.NoSnapshotRestoreOnStart = true // openState checks that the state is not behind the label.
	config.ShutdownOnRemove = false
	config.NoLegacyTelemetry = true
	return config
}
