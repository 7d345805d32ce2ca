package restaurant

import (
	"fmt"
	"hash/crc32"
	"iter"

	"github.com/maitred/maitred/fsm/inventory"
	"github.com/maitred/maitred/fsm/rules"
	"github.com/maitred/maitred/fsm/venue"
)

// Tables are sold by size, and get a name only when the host seats a party. A
// named table is then a class of its own, with a limit of one. The class comes
// from the name, so it outlives changes to the document.
func namedClass(name string) inventory.Class {
	return inventory.Class(crc32.ChecksumIEEE([]byte(name))>>2 | 1<<30)
}

func names(size venue.TableSize) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range size.Count {
			name := fmt.Sprintf("%d-%d", size.Seats, i+1)
			if size.Names != nil {
				name = size.Names[i]
			}
			if !yield(name) {
				return
			}
		}
	}
}

func checkTableNames(c *rules.Check, tables []venue.TableSize) {
	seen := map[inventory.Class]string{}
	for _, size := range tables {
		for name := range names(size) {
			if other, taken := seen[namedClass(name)]; taken {
				c.Fail("tables.names has %q and %q, which cannot be told apart; rename one", other, name)
			}
			seen[namedClass(name)] = name
		}
	}
}
