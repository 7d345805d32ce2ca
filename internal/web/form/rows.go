package form

import (
	"slices"
	"strconv"
)

// Row is one entry of a list.
type Row struct {
	// Label names the row for a screen reader.
	Label  string
	Fields []*Field
}

// Used reports whether anything in the row is filled in.
func (r *Row) Used() bool {
	return slices.ContainsFunc(r.Fields, func(f *Field) bool { return f.Value != "" })
}

// Kept returns the rows that show at once: up to the last with something in it.
func (g *Group) Kept() []*Row {
	kept := len(g.Rows)
	for kept > 0 && !g.Rows[kept-1].Used() {
		kept--
	}
	return g.Rows[:kept]
}

// Spare returns the rest.
func (g *Group) Spare() []*Row { return g.Rows[len(g.Kept()):] }

// List describes a list's rows.
type List[T any] struct {
	// Name is the API's name for the list.
	Name, Title, Hint, Add string
	// Key tells entries apart, so that an edit stays with its entry when somebody else adds or removes another.
	Key    func(T) string
	Fields func(*T) []*Field
}

const blankRows = 4

// Of returns a group with a row for each entry, and some blank ones.
func (l List[T]) Of(list *[]T) *Group {
	group := &Group{Title: l.Title, Hint: l.Hint, Add: l.Add}
	entries := slices.Concat(*list, make([]T, blankRows))
	removed, seen := make([]bool, len(entries)), map[string]int{}
	for i := range entries {
		row, key := &Row{Fields: l.Fields(&entries[i]), Label: l.Title + ", row " + strconv.Itoa(i+1)}, "new"
		if i < len(*list) {
			row.Fields, key = append(row.Fields, Flag("remove", "Remove", &removed[i])), l.Key(entries[i])
		}
		seen[key]++
		for _, field := range row.Fields {
			field.answersFor, field.inRow = []string{l.Name + "." + field.Name}, true
			field.Name = l.Name + "." + key + "." + strconv.Itoa(seen[key]) + "." + field.Name
		}
		group.Rows = append(group.Rows, row)
	}
	return group.Then(func() {
		*list = nil
		for i, row := range group.Rows {
			if row.Used() && !removed[i] {
				*list = append(*list, entries[i])
			}
		}
	})
}
