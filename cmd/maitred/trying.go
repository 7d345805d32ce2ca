package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/generate"
)

type tryingCommands struct {
	Dev      devCommand      `cmd:"" help:"Run three nodes on this machine, with generated venues."`
	Loadtest loadtestCommand `cmd:"" help:"Measure a cluster under load."`
	Faults   faultsCommand   `cmd:"" help:"Crash and partition a throwaway cluster, and check that nothing is lost or sold twice."`
}

// maxGenerated bounds each kind of generated venue.
const maxGenerated = 1_000_000

// within refuses a flag's value that is out of bounds.
func within[T ~int | ~int64 | ~float64](flag string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("--%s is %v: give a value from %v to %v", flag, value, least, most)
}

// startLocal runs three nodes of this program, and gives them generated
// venues. With no dir, their data lasts until stop is called.
func startLocal(
	ctx context.Context, dir string, port int, venues generate.Venues, envOf func(urls []string) []string,
) (cluster *devcluster.Cluster, stop func() error, err error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	throwaway := dir == ""
	if throwaway {
		if dir, err = os.MkdirTemp("", "maitred-"); err != nil {
			return nil, nil, err
		}
	}
	fmt.Fprintln(os.Stderr, "Starting three nodes...")
	if cluster, err = devcluster.Start(ctx, devcluster.Config{Binary: binary, Dir: dir, Port: port, EnvOf: envOf}); err != nil {
		if throwaway {
			os.RemoveAll(dir)
		}
		return nil, nil, err
	}
	stop = cluster.Stop
	if throwaway {
		stop = func() error {
			cluster.Close()
			return os.RemoveAll(dir)
		}
	}
	if count := venues.Restaurants + venues.Hotels; count > 0 {
		fmt.Fprintf(os.Stderr, "Storing %d generated venues...\n", count)
	}
	admin := cluster.Client()
	defer admin.Close()
	if err := venues.Store(ctx, admin); err != nil {
		return nil, nil, errors.Join(fmt.Errorf("storing generated venues: %w", err), stop())
	}
	return cluster, stop, nil
}
