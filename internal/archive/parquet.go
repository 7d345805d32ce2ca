package archive

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/maitred/maitred/fsm/history"
	"github.com/maitred/maitred/internal/bucket"
	"github.com/maitred/maitred/internal/export"
)

// row has an export's columns for outside readers, and the exact record for the cluster.
type row struct {
	export.Facts
	Record []byte `parquet:"record,plain"`
}

const (
	recordColumn = "record"
	// A block spans a few Parquet pages, which one request fetches. Another fetches the footer and the page index.
	pageBytes = 64 << 10
	readBytes = 64 << 10
)

// fileWriter builds a file in memory. It has one row group, and a block is a run of its rows.
type fileWriter struct {
	data bytes.Buffer
	rows *parquet.GenericWriter[row]
}

func newFileWriter() *fileWriter {
	w := new(fileWriter)
	w.rows = parquet.NewGenericWriter[row](&w.data, parquet.Compression(&parquet.Zstd), parquet.PageBufferSize(pageBytes),
		parquet.SkipPageBounds(recordColumn), parquet.KeyValueMetadata("maitred.format", "1"))
	return w
}

// openRecords returns a reader of a file's records, having fetched only its end.
func openRecords(file io.ReaderAt, size int64) (parquet.Pages, error) {
	opened, err := parquet.OpenFile(file, size, parquet.SkipMagicBytes(true), parquet.SkipPageIndex(true),
		parquet.SkipBloomFilters(true), parquet.OptimisticRead(true), parquet.ReadBufferSize(readBytes))
	if err != nil {
		return nil, err
	}
	column, ok := opened.Schema().Lookup(recordColumn)
	if !ok || len(opened.RowGroups()) != 1 {
		return nil, fmt.Errorf("it is not one row group with the column %s", recordColumn)
	}
	chunk := opened.RowGroups()[0].ColumnChunks()[column.ColumnIndex]
	if _, err := chunk.OffsetIndex(); err != nil { // Without it, a seek would read every page on its way.
		return nil, err
	}
	return chunk.Pages(), nil
}

func readRecords(pages parquet.Pages, first int64, count int) (rs records, err error) {
	if err := pages.SeekToRow(first); err != nil {
		return nil, err
	}
	for len(rs) < count {
		page, err := pages.ReadPage()
		if err != nil {
			return nil, err
		}
		values := make([]parquet.Value, min(int(page.NumValues()), count-len(rs)))
		n, err := page.Values().ReadValues(values)
		for _, value := range values[:n] {
			rs = append(rs, bytes.Clone(value.ByteArray()))
		}
		parquet.Release(page)
		if err != nil && err != io.EOF {
			return nil, err
		}
	}
	return rs, nil
}

// fetch reads one block from the bucket.
func fetch(ctx context.Context, from *bucket.Bucket, file *history.File, block *history.Block) (rs records, err error) {
	// A damaged file is the bucket's fault, and must not stop the node.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s is damaged: %v", file.Key, cause)
		}
	}()
	pages, err := openRecords(from.Open(ctx, file.Key), file.Size)
	if err == nil {
		defer pages.Close()
		rs, err = readRecords(pages, block.Row, block.Count)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", file.Key, err)
	}
	return rs, nil
}
