package devcluster

import (
	"fmt"
	"math/rand/v2"
	"net"
)

// Ports come from below the range that the system gives to outgoing
// connections, so that a node's are still free when it restarts.
const (
	lowestPort  = 10_000
	highestPort = 32_000
)

// FreeAddresses returns loopback addresses that nothing listens on, for use at once.
func FreeAddresses(count int) ([]string, error) { return new(Cluster).freeAddresses(count) }

// freeAddresses finds free addresses and reserves them. For as long as the cluster is in use, it holds the UDP ports
// with the same numbers. Other clusters check those, and so do not take a port while its node is down.
func (c *Cluster) freeAddresses(count int) (free []string, err error) {
	for tries := 0; len(free) < count; tries++ {
		if tries > count+100 {
			return nil, fmt.Errorf("finding a free port: %w", err)
		}
		address := loopback(lowestPort + rand.IntN(highestPort-lowestPort))
		if err = c.claim(address); err == nil {
			err = checkFree(address)
		}
		if err == nil {
			free = append(free, address)
		}
	}
	return free, nil
}

func (c *Cluster) claim(address string) error {
	claim, err := net.ListenPacket("udp", address)
	if err == nil {
		c.claims = append(c.claims, claim)
	}
	return err
}

func (c *Cluster) httpAddresses(count int) ([]string, error) {
	first := c.config.Port
	if first == 0 {
		return c.freeAddresses(count)
	}
	if first < 0 || first+count > 1<<16 {
		return nil, fmt.Errorf("ports %d to %d are not all between 1 and 65535", first, first+count-1)
	}
	var addresses []string
	for i := range count {
		addresses = append(addresses, loopback(first+i))
		_ = c.claim(addresses[i]) // Start reports a port that is really in use.
	}
	return addresses, nil
}

func loopback(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }

func checkFree(address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	return listener.Close()
}
