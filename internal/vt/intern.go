package vt

// interner gives small ids to values, so that cells can refer to them without
// pointers. The zero value has id 0.
type interner[T comparable] struct {
	values []T
	ids    map[T]uint32
}

func (in *interner[T]) id(v T) uint32 {
	var zero T
	if v == zero {
		return 0
	}
	id, ok := in.ids[v]
	if !ok {
		if in.ids == nil {
			in.ids = map[T]uint32{}
		}
		in.values = append(in.values, v)
		id = uint32(len(in.values))
		in.ids[v] = id
	}
	return id
}

func (in *interner[T]) value(id uint32) (v T) {
	if id == 0 {
		return v
	}
	return in.values[id-1]
}

// tables hold what the cells of the screens refer to. Scrollback does not use them.
type tables struct {
	clusters interner[string]
	extras   interner[extra]
	kept     int // their size after the last sweep
}

func (tb *tables) size() int { return len(tb.clusters.values) + len(tb.extras.values) }

// sweep rebuilds the tables from what is still in use, if they have grown
// enough to pay for it. Ids held anywhere but in a screen or a cursor go stale.
func (t *Terminal) sweep() {
	const slack = 512
	if t.tables.size() < 2*t.tables.kept+slack {
		return
	}
	old := t.tables
	t.tables = tables{}
	keep := func(id *uint32) { *id = t.tables.extras.id(old.extras.value(*id)) }
	keep(&t.cursor.pen.extra)
	for _, s := range [...]*screen{&t.main, &t.alt} {
		keep(&s.saved.pen.extra)
		for _, r := range s.rows {
			for x := range r.cells {
				c := &r.cells[x]
				if c.extra != 0 {
					keep(&c.extra)
				}
				if c.glyph&clusterGlyph != 0 {
					id := t.tables.clusters.id(old.clusters.value(uint32(c.glyph & glyphValue)))
					c.glyph = c.glyph&^glyphValue | glyph(id)
				}
			}
		}
	}
	t.tables.kept = t.tables.size()
}

func (t *Terminal) penExtra() extra { return t.tables.extras.value(t.cursor.pen.extra) }

func (t *Terminal) setPenExtra(e extra) {
	t.cursor.pen.extra = t.tables.extras.id(e)
	t.sweep()
}
