package localcluster

import (
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
)

// Ports come from below the range that the system gives to outgoing
// connections, so that a node's are still free when it restarts.
const (
	lowestPort  = 10_000
	highestPort = 32_000
)

// FreeAddresses returns loopback addresses that nothing listens on, other than those taken.
func FreeAddresses(count int, taken ...string) ([]string, error) {
	var free []string
	var err error
	for range count + 100 {
		address := loopback(lowestPort + rand.IntN(highestPort-lowestPort))
		if slices.Contains(free, address) || slices.Contains(taken, address) {
			continue
		}
		if err = checkFree(address); err != nil {
			continue
		}
		if free = append(free, address); len(free) == count {
			return free, nil
		}
	}
	return nil, fmt.Errorf("finding a free port: %w", err)
}

func httpAddresses(first, count int, taken []string) ([]string, error) {
	if first == 0 {
		return FreeAddresses(count, taken...)
	}
	if first < 0 || first+count > 1<<16 {
		return nil, fmt.Errorf("ports %d to %d are not all between 1 and 65535", first, first+count-1)
	}
	var addresses []string
	for i := range count {
		addresses = append(addresses, loopback(first+i))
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
