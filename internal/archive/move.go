package archive

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/failpoint"
	"github.com/maitred/maitred/fsm/history"
	"github.com/maitred/maitred/internal/bucket"
	"github.com/maitred/maitred/internal/export"
)

const transferLimit = 5 * time.Minute

// move puts the oldest blocks in one file, if any are due, and reports whether
// it did. A crash before its last step leaves the cluster as it was.
func (k *Keeper) move(ctx context.Context) (bool, error) {
	first := k.Log.State().Past().ArchivedBlocks + 1
	data, blocks, err := k.writeFile(ctx, first)
	if err != nil || len(blocks) == 0 {
		return false, err
	}
	transfer, cancel := context.WithTimeout(ctx, transferLimit)
	defer cancel()
	failpoint.Crash("before-upload")
	key, err := k.Bucket.Put(transfer, bucket.Object{
		Prefix: fmt.Sprintf("history/%010d-", first), Suffix: ".parquet",
		ContentType: "application/vnd.apache.parquet", Data: data,
	})
	if err != nil {
		return false, err
	}
	failpoint.Crash("after-upload")
	if err := k.readBack(transfer, key, data, blocks); err != nil {
		return false, fmt.Errorf("read back %s: %w", key, err)
	}
	failpoint.Crash("after-read-back")
	file := history.File{Key: key, Size: int64(len(data))}
	last := blocks[len(blocks)-1].Number
	moved, err := k.propose(ctx, fsm.Upkeep{Archive: &fsm.Archive{First: first, Last: last, File: file}})
	failpoint.Crash("after-archive")
	return moved, err
}

// writeFile returns the blocks from first on that are due to be archived, and a Parquet file that holds them.
func (k *Keeper) writeFile(ctx context.Context, first uint64) (data []byte, blocks []*history.Block, err error) {
	w, before := newFileWriter(), k.now()-int64(k.ArchiveAfterDays)*daySeconds
	for number := first; len(blocks) < fsm.MaxFileBlocks; number++ {
		var packed *history.Pack
		var block *history.Block
		err := k.Log.State().View(func(s *fsm.State) {
			packed = s.Pack(number)
			if packed != nil && packed.MadeAt <= before {
				block = s.Section(packed.Section).Block(number)
			}
		})
		if err != nil {
			return nil, nil, err
		} else if block == nil {
			break
		}
		if err := cmp.Or(k.writeBlock(w, packed), k.pause(ctx)); err != nil {
			return nil, nil, fmt.Errorf("block %d: %w", number, err)
		}
		blocks = append(blocks, block)
	}
	err = w.rows.Close()
	return w.data.Bytes(), blocks, err
}

func (k *Keeper) writeBlock(w *fileWriter, packed *history.Pack) error {
	rs, err := unpack(packed.Data)
	if err != nil {
		return err
	}
	rows := make([]row, len(rs))
	for i, encoded := range rs {
		record, err := decode(encoded)
		if err != nil {
			return err
		}
		doc, err := k.Describe(&record.Reservation)
		if err != nil {
			return err
		}
		rows[i] = row{export.FactsOf(&doc), encoded}
	}
	_, err = w.rows.Write(rows)
	return err
}

// readBack compares the bucket's copy with what was sent, and finds each block in it as a later read will.
func (k *Keeper) readBack(ctx context.Context, key string, sent []byte, blocks []*history.Block) error {
	stored := make([]byte, len(sent))
	if _, err := k.Bucket.Open(ctx, key).ReadAt(stored, 0); err != nil {
		return err
	}
	if !bytes.Equal(stored, sent) {
		return fmt.Errorf("the bucket's %d bytes are not the ones that were sent", len(sent))
	}
	pages, err := openRecords(bytes.NewReader(stored), int64(len(stored)))
	if err != nil {
		return err
	}
	defer pages.Close()
	var row int64
	for _, block := range blocks {
		rs, err := readRecords(pages, row, block.Count)
		if err != nil {
			return err
		}
		row += int64(block.Count)
		if rs.digest() != block.Digest {
			return fmt.Errorf("block %d is not as it was", block.Number)
		}
	}
	return nil
}
