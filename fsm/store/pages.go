package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
)

// checkPages refuses a verified file whose pages overlap, as they do after damage
// to a page's length. Opening that for writing would panic on a goroutine of bbolt's.
func (s *Snapshot) checkPages() error {
	file, err := os.Open(s.tx.DB().Path())
	if err != nil {
		return err
	}
	defer file.Close()
	page := make([]byte, s.tx.DB().Info().PageSize)
	used := make([]bool, s.tx.Size()/int64(len(page)))
	queue := []uint64{uint64(s.tx.Cursor().Bucket().Root())}
	var last []byte
	tables := s.tx.Cursor()
	for name, _ := tables.First(); name != nil; name, _ = tables.Next() {
		bucket := s.tx.Bucket(name)
		if bucket == nil || bytes.Compare(name, last) <= 0 {
			return fmt.Errorf("%w: its list of tables is out of order", ErrDamaged)
		}
		if last = name; bucket.Root() != 0 {
			queue = append(queue, uint64(bucket.Root()))
		}
	}
	// A page begins with its number, flags, count and further pages. In a branch,
	// 16 bytes follow for each child, and end with the child's number.
	const branch = 1
	order := binary.NativeEndian
	for ; len(queue) > 0; queue = queue[1:] {
		first := queue[0]
		if _, err := file.ReadAt(page, int64(first)*int64(len(page))); err != nil {
			return err
		}
		for id := first; id <= first+uint64(order.Uint32(page[12:])); id++ {
			if id >= uint64(len(used)) || used[id] {
				return fmt.Errorf("%w: page %d runs into another", ErrDamaged, first)
			}
			used[id] = true
		}
		for i := 0; order.Uint16(page[8:]) == branch && i < int(order.Uint16(page[10:])); i++ {
			queue = append(queue, order.Uint64(page[16+16*i+8:]))
		}
	}
	return nil
}
