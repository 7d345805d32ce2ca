package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/maitred/maitred/loadtest/faults"
)

type faultsCommand struct {
	Faults    int      `default:"40" help:"How many faults to inject."`
	Seed      *uint64  `help:"Seed of the faults. The default is a random one."`
	Clusters  int      `default:"1" help:"Share the faults among this many clusters, side by side."`
	Only      []string `placeholder:"KIND" help:"Inject only these kinds, such as kill-leader."`
	Disks     bool     `help:"Add power cuts, and hung and full disks. Needs Linux and root: it mounts images of its own in a private namespace."`
	Providers bool     `help:"Add guests who pay and get messages, through unreliable stand-ins for Stripe, Twilio and a mail server."`
	Plant     string   `placeholder:"BUG" help:"Switch on a deliberate bug, to see it caught. Needs a build with -tags faults."`
	Dir       string   `type:"existingdir" help:"Work under this directory. The default is the system's temporary one."`
}

func (faultsCommand) Help() string {
	return "It starts clusters of its own on loopback, and touches no other. Partitions, " +
		"crashes at failpoints and clock faults need a build with -tags faults.\n\n" +
		examples(
			"maitred faults --only kill-leader --faults 50",
			"go run -tags faults ./cmd/maitred faults --faults 200 --clusters 4",
		)
}

func (f *faultsCommand) Validate() error {
	return errors.Join(within("faults", f.Faults, 1, 100_000), within("clusters", f.Clusters, 1, 16))
}

func (f *faultsCommand) Run(ctx context.Context) error {
	if f.Disks && !faults.Isolated() {
		err := faults.Isolate(ctx)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
			os.Exit(exit.ExitCode()) // The child process has already printed the reason.
		}
		return err
	}
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(f.Dir, "maitred-faults-")
	if err != nil {
		return err
	}
	defer os.Remove(dir) // It is empty unless it holds a violation's evidence.
	if f.Seed == nil {
		f.Seed = new(rand.Uint64N(1_000_000_000))
	}
	fmt.Fprintf(os.Stderr, "Injecting %d faults from seed %d...\n", f.Faults, *f.Seed)
	report, err := faults.Run(ctx, faults.Config{
		Binary: binary, TestBuild: builtWithFaults(), Disks: f.Disks, Dir: dir, Progress: os.Stderr,
		Seed: *f.Seed, Faults: f.Faults, Clusters: f.Clusters, Only: f.Only, Plant: f.Plant, Providers: f.Providers,
	})
	if report != nil {
		report.Print(os.Stdout)
	}
	if violation, ok := errors.AsType[*faults.Violation](err); ok {
		return fmt.Errorf("VIOLATION with %w\nFor the same faults again, run with --seed %d --clusters 1", err, violation.Seed)
	}
	if ctx.Err() != nil {
		return errors.New("the run was interrupted, and its last round not judged")
	}
	if err == nil {
		fmt.Printf("\n%d faults, no violation.\n", f.Faults)
	}
	return err
}

func builtWithFaults() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(build.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-tags" && slices.Contains(strings.Split(s.Value, ","), "faults")
	})
}
