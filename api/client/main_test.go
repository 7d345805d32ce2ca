package client_test

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/internal/devcluster/clustertest"
)

func TestMain(m *testing.M) {
	flag.Parse()
	run := runWithCluster
	if testing.Short() {
		run = runWithoutExamples
	}
	if err := run(m); err != nil {
		log.Fatal(err)
	}
}

// runWithoutExamples is for -short. The examples need node processes, and an example cannot skip itself.
func runWithoutExamples(m *testing.M) error {
	if err := flag.Set("test.skip", "^Example"); err != nil {
		return err
	}
	m.Run()
	return nil
}

// runWithCluster gives the examples three real nodes, one of which is down.
func runWithCluster(m *testing.M) error {
	binary, err := clustertest.Build()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "maitred-client-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	cluster, err := devcluster.Start(context.Background(), devcluster.Config{Binary: binary, Dir: dir})
	if err != nil {
		return err
	}
	defer cluster.Close()
	cluster.Nodes[0].Kill()
	if err := errors.Join(os.Setenv("MAITRED_URL", strings.Join(cluster.URLs(), ",")), os.Setenv("MAITRED_TOKEN", cluster.Token)); err != nil {
		return err
	}
	m.Run()
	return nil
}
