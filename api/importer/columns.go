package importer

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// field is what a column means. Its value is the column's usual name.
type field string

// schema is the columns that one kind of import reads.
type schema struct {
	required []field
	// names lists what else each field may be called, in order of preference, as columnKey spells it.
	names map[field][]string
}

// columnKey makes "Time Zone", "time_zone" and "Time zone (IANA)" one name.
func columnKey(header string) string {
	header, _, _ = strings.Cut(header, "(")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, header)
}

// meaning returns the field that a header names, if any, and its rank among that field's names.
func (s schema) meaning(header string) (_ field, rank int) {
	key := columnKey(header)
	for f, names := range s.names {
		if rank = slices.Index(names, key); rank >= 0 || key == strings.ReplaceAll(string(f), "_", "") {
			return f, rank
		}
	}
	return "", 0
}

func (s schema) missingFrom(header []string) []field {
	missing := slices.Clone(s.required)
	for _, name := range header {
		f, _ := s.meaning(name)
		missing = slices.DeleteFunc(missing, func(required field) bool { return required == f })
	}
	return missing
}

// columns is each field's position in a record.
type columns map[field]int

// bind gives each field the column that names it best, and lists the other columns.
func (s schema) bind(header []string) (bound columns, ignored []string, err error) {
	bound, ranks := columns{}, map[field]int{}
	for i, name := range header {
		f, rank := s.meaning(name)
		earlier, taken := bound[f]
		switch {
		case f == "" || taken && rank > ranks[f]:
			ignored = append(ignored, trim(name))
			continue
		case taken && rank == ranks[f]:
			return nil, nil, fmt.Errorf("the columns %q and %q are both %s: rename or remove one", header[earlier], name, f)
		case taken:
			ignored = append(ignored, trim(header[earlier]))
		}
		bound[f], ranks[f] = i, rank
	}
	return bound, slices.DeleteFunc(ignored, func(name string) bool { return name == "" }), nil
}

func (c columns) pick(record []string) map[field]string {
	cells := make(map[field]string, len(c))
	for f, i := range c {
		if i < len(record) && trim(record[i]) != "" {
			cells[f] = trim(record[i])
		}
	}
	return cells
}

// trim removes spaces and invisible characters from both ends.
func trim(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' || r == '\u200b'
	})
}
