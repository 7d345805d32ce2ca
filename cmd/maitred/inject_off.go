//go:build !faults

package main

import "github.com/maitred/maitred/raftnode"

// injectFaults does something only in builds with the tag faults.
func injectFaults(*raftnode.Config) {}
