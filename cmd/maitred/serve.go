package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/maitred/maitred/api"
	"github.com/maitred/maitred/internal/archive"
	"github.com/maitred/maitred/internal/browser"
	"github.com/maitred/maitred/internal/bucket"
	"github.com/maitred/maitred/internal/inject"
	"github.com/maitred/maitred/internal/outbound"
	"github.com/maitred/maitred/internal/service"
	"github.com/maitred/maitred/internal/service/cluster"
	"github.com/maitred/maitred/internal/service/linked"
	"github.com/maitred/maitred/internal/tracing"
	"github.com/maitred/maitred/internal/zoneinfo"
	"github.com/maitred/maitred/raftnode"
	"github.com/maitred/maitred/searchcache"
)

// shutdownTimeout is longer than any ordinary request may wait.
const shutdownTimeout = 10 * time.Second

type serveCommand struct {
	ID  string `required:"" help:"This node's name."`
	Dir string `required:"" type:"path" help:"Its data directory."`
	publicPort

	Raft       string            `default:"127.0.0.1:8500" help:"Address at which the other nodes reach this one. A DNS name will do."`
	RaftListen string            `placeholder:"ADDRESS" help:"Address to listen on for them, if not --raft."`
	Peers      map[string]string `mapsep:"," placeholder:"ID=ADDRESS,..." help:"The nodes that found the cluster, this one among them."`
	Join       string            `placeholder:"ADDRESS" help:"Enter a running cluster through the member at this Raft address."`
	Replica    bool              `help:"With --join, stay a read replica and never vote."`

	TrustedProxies []netip.Prefix   `placeholder:"CIDR" help:"Believe X-Forwarded-For from proxies in these networks."`
	CORSOrigins    []browser.Origin `name:"cors-origins" placeholder:"ORIGIN" help:"Let scripts on these sites call the API."`
	CodesPerDay    uint32           `default:"2000" help:"Sign-in codes that the cluster may send in a day by text, and as many by mail."`

	ArchiveAfterDays uint16 `default:"30" placeholder:"DAYS" help:"How long history stays in the cluster before it moves to the bucket, if there is one (default: 30)."`
	KeepGuestsDays   uint16 `default:"730" placeholder:"DAYS" help:"How long a guest's details outlast a reservation, or 0 for ever (default: 730)."`

	BackupDir   string        `type:"path" placeholder:"DIR" help:"Take backups into this directory."`
	BackupEvery time.Duration `default:"6h" help:"Time between backups."`
	BackupKeep  int           `default:"28" help:"Number of backups to keep."`
	VerifyEvery time.Duration `default:"1h" help:"Time between comparisons of the replicas, or 0 for none."`
	MinFreeDisk uint32        `placeholder:"MIB" help:"Refuse new bookings below this much free space (default: a tenth of the disk, at most 1024)."`
	LogLevel    slog.Level    `default:"info" help:"One of debug, info, warn and error."`

	ExitWithStdin     bool   `hidden:"" help:"Shut down when standard input ends, so as not to outlive a launcher."`
	SnapshotThreshold uint64 `hidden:"" help:"Log entries between compactions."`
	TrailingLogs      uint64 `hidden:"" help:"Log entries that a compaction keeps."`
}

func (c *serveCommand) Validate() error {
	if c.KeepGuestsDays != 0 && c.KeepGuestsDays < 14 {
		return errors.New("--keep-guests-days must be at least 14, or 0 for ever")
	}
	if c.CodesPerDay == 0 {
		return errors.New("--codes-per-day must be at least 1")
	}
	return nil
}

func (*serveCommand) Help() string {
	return "Set MAITRED_CLUSTER_SECRET and MAITRED_ADMIN_TOKEN, each of 32 characters or more and the same on every node. " +
		"While you change the secret, MAITRED_OLD_CLUSTER_SECRET holds the former one. " +
		"Guests' links and codes are signed with MAITRED_LINK_SECRET, or else the cluster's secret.\n\n" + examples(
		"maitred serve --id n1 --dir ./n1 --peers n1=127.0.0.1:8500,n2=127.0.0.1:8501,n3=127.0.0.1:8502",
		"maitred serve --id n4 --dir ./n4 --http 127.0.0.1:8403 --raft 127.0.0.1:8503 --join 127.0.0.1:8500")
}

// expelledError has an exit status of its own, which tells a service manager
// that starting the node again will not help. 78 is EX_CONFIG.
type expelledError struct{ error }

func (expelledError) ExitCode() int { return 78 }

func (c *serveCommand) Run(ctx context.Context) error {
	tuneGC(raftnode.StateBytes(c.Dir))
	if c.ExitWithStdin {
		var stop context.CancelFunc
		ctx, stop = context.WithCancel(ctx)
		go func() {
			defer stop()
			io.Copy(io.Discard, os.Stdin)
		}()
	}
	err := c.serve(ctx, slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel})).With("node", c.ID))
	if _, refused := errors.AsType[*raftnode.Refusal](err); refused {
		return expelledError{err}
	}
	return err
}

func (c *serveCommand) serve(ctx context.Context, log *slog.Logger) error {
	secret, secretErr := secretFrom("MAITRED_CLUSTER_SECRET")
	token, tokenErr := secretFrom("MAITRED_ADMIN_TOKEN")
	signingKey, keyErr := secret, error(nil)
	if os.Getenv("MAITRED_LINK_SECRET") != "" {
		signingKey, keyErr = secretFrom("MAITRED_LINK_SECRET")
	}
	if err := errors.Join(secretErr, tokenErr, keyErr); err != nil {
		return err
	}
	public, err := c.prepare(log)
	if err != nil {
		return err
	}
	providers, err := outbound.Configure(os.Getenv)
	if err != nil {
		return err
	}
	objects, err := bucket.Configure(os.Getenv)
	if err != nil {
		return err
	}
	zones, err := openZones()
	if err != nil {
		return err
	}
	tracer, err := tracing.Start(os.Getenv, c.ID, release(), log)
	if err != nil {
		return err
	}
	defer tracer.Stop()
	registry := prometheus.NewRegistry()
	prometheus.WrapRegistererWithPrefix("maitred_", registry).MustRegister(
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	cache := searchcache.New()
	cache.Zones.Use(zones)
	config := c.nodeConfig()
	config.Secret, config.OldSecret = secret, os.Getenv("MAITRED_OLD_CLUSTER_SECRET")
	config.Observer, config.Logger, config.Metrics = cache, log, registry
	if objects != nil {
		config.JournalBucket = objects.Journal()
	}
	config.ZoneRules = func() string { return cache.Zones.Database().Version }
	config.Dial, config.Clock = inject.Dial(), inject.Clock()
	node, err := raftnode.Start(config)
	if err != nil {
		return err
	}
	// The port opens only after the state has loaded. Until then callers' connections are refused, so they try another
	// node.
	listener, err := public()
	if err != nil {
		return errors.Join(err, node.Close())
	}
	policy := archive.Policy{ArchiveAfterDays: int(c.ArchiveAfterDays), KeepGuestsDays: int(c.KeepGuestsDays)}
	svc := service.New(service.Config{
		Node: node, Cache: cache, Providers: providers, Bucket: objects, History: policy, Logger: log,
		AdminToken: token, SigningKey: signingKey, CodesPerDay: int(c.CodesPerDay),
	})
	defer cluster.StartHistory(svc, registry)()
	defer linked.Start(svc, time.Second, registry)()
	defer cluster.StartRetiming(svc, openZones, registry)()
	log.Info("serving", "http", c.HTTP, "raft", c.Raft, "release", config.Release, "index", node.State().Applied())
	server := api.New(api.Config{
		Service: svc, Metrics: registry, Proxies: c.TrustedProxies, Origins: c.CORSOrigins, Tracer: tracer,
	})
	return runNode(ctx, node, server, cluster.StartOutbox(svc, registry), listener, log)
}

func (c *serveCommand) nodeConfig() raftnode.Config {
	return raftnode.Config{
		ID: c.ID, Dir: c.Dir, Address: c.Raft, Listen: c.RaftListen, Peers: c.Peers, Join: c.Join,
		Replica: c.Replica, Release: release(),
		BackupDir: c.BackupDir, BackupEvery: c.BackupEvery, BackupKeep: c.BackupKeep, VerifyEvery: c.VerifyEvery,
		MinFreeBytes: uint64(c.MinFreeDisk) << 20, SnapshotThreshold: c.SnapshotThreshold, TrailingLogs: c.TrailingLogs,
	}
}

func openZones() (*zoneinfo.Database, error) {
	return zoneinfo.Open(os.Getenv("ZONEINFO"), zoneinfo.HostFolder)
}

// runNode serves until ctx ends, and then shuts the parts down in an order that lets every request finish.
func runNode(
	ctx context.Context, node *raftnode.Node, server *api.Server, stopOutbox func(),
	listener net.Listener, log *slog.Logger,
) error {
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	var err error
	select {
	case err := <-node.Failed():
		return err
	case err = <-served:
	case <-ctx.Done():
	}
	log.Info("stopping")
	stopOutbox()
	node.Drain()
	grace, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		log.Warn("some requests were cut short", "cause", err)
	}
	return errors.Join(err, node.Close())
}

// secretFrom reads a secret from the environment. Secrets are never flags, because anyone can list a process's
// arguments.
func secretFrom(variable string) (string, error) {
	secret := os.Getenv(variable)
	if len(secret) < raftnode.MinSecretLength {
		return "", fmt.Errorf("set %s to %d characters or more, such as the output of `openssl rand -hex 24`",
			variable, raftnode.MinSecretLength)
	}
	return secret, nil
}
