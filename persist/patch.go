package persist

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// patch rewrites in an edited file only the values that differ from those in value.
func (f File[T]) patch(data []byte, value T) (contents[T], error) {
	was, err := f.decode(data)
	if err != nil || f.same(was.value, value) {
		return was, err
	}
	text, _ := Text(data) // as it was decoded
	crlf := bytes.Contains(text, []byte("\r\n"))
	tree, treeErr := parse(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	before, beforeErr := f.tree(was.value)
	after, afterErr := f.tree(value)
	if err := errors.Join(treeErr, beforeErr, afterErr); err != nil {
		return was, err
	}
	before.Find("/version").Value = hujson.Literal("null") // so that it is written
	patchDotted(&tree, &before, after)
	patchValue(&tree, before, after, "")
	text = tree.Pack()
	if crlf {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	now, err := f.decode(text)
	if err != nil {
		return was, err
	}
	if wanted, err := f.decode(after.Pack()); err != nil || !f.same(now.value, wanted.value) {
		return was, errors.New("the change does not fit the file as it is written; make it by hand")
	}
	return now, nil
}

func (f File[T]) tree(value T) (hujson.Value, error) {
	data, err := f.encode(value)
	if err != nil {
		return hujson.Value{}, err
	}
	return parse(data)
}

// patchDotted changes keys such as "terminal.font_size" where they are and records each change in before.
func patchDotted(tree, before *hujson.Value, after hujson.Value) {
	object, _ := tree.Value.(*hujson.Object)
	for i, m := range object.Members {
		group, key, dotted := strings.Cut(strings.ToLower(nameOf(m)), ".")
		pointer := "/" + group + "/" + key
		if was, now := before.Find(pointer), after.Find(pointer); dotted && was != nil && now != nil {
			patchValue(&object.Members[i].Value, *was, *now, "  ")
			was.Value = now.Value
		}
	}
}

func equal(a, b hujson.Value) bool {
	return a.Value != nil && b.Value != nil && hujson.Value{Value: a.Value}.String() == hujson.Value{Value: b.Value}.String()
}

func kind(v hujson.Value) hujson.Kind {
	if v.Value == nil {
		return 0
	}
	return v.Value.Kind()
}

// patchValue edits v, the user's JSON, so that its value changes from before to after.
// Those two are in Perch's own encoding.
func patchValue(v *hujson.Value, before, after hujson.Value, indent string) {
	alike := kind(*v) == kind(before) && kind(*v) == kind(after)
	switch {
	case equal(before, after):
	case alike && kind(after) == '{':
		patchObject(v, listOf(before), listOf(after), indent)
	case alike && kind(after) == '[' && len(listOf(*v).items) == len(listOf(before).items):
		patchArray(v, listOf(before), listOf(after), indent)
	case kind(*v) == '[' && kind(after) == 'n': // a list's comments outlive its last row
		l := listOf(*v)
		l.keep(func(item) bool { return false })
		l.store(v)
	default:
		v.Value = indented(after, indent).Value
	}
}

func patchObject(v *hujson.Value, before, after list, indent string) {
	l := listOf(*v)
	inner := l.indent(indent)
	// The user's key may be in any case, unless that is a key of its own.
	find := func(name string) int {
		return slices.IndexFunc(l.items, func(it item) bool {
			return it.key == name || strings.EqualFold(it.key, name) && before.get(it.key).Value == nil && after.get(it.key).Value == nil
		})
	}
	for _, now := range after.items {
		was, i := before.get(now.key), find(now.key)
		switch {
		case equal(was, now.value):
		case i >= 0:
			if kind(was) == 0 && kind(now.value) == '{' { // it was left out as empty, but may have unknown keys
				was.Value = &hujson.Object{}
			}
			patchValue(&l.items[i].value, was, now.value, inner)
		case kind(was) == '{' && kind(now.value) == '{': // the rest of the group keeps following the defaults
			group := hujson.Value{Value: &hujson.Object{}}
			patchValue(&group, was, now.value, inner)
			l.add(now.name, group, indent)
		default:
			l.add(now.name, indented(now.value, inner), indent)
		}
	}
	for _, was := range before.items {
		i := find(was.key)
		if i < 0 || after.get(was.key).Value != nil {
			continue
		}
		if rest := &l.items[i].value; kind(*rest) == '{' && kind(was.value) == '{' {
			patchObject(rest, listOf(was.value), list{}, inner)
			if len(listOf(*rest).items) > 0 {
				continue // it has unknown keys
			}
		}
		gone := l.items[i].key
		l.keep(func(it item) bool { return it.key != gone })
	}
	l.store(v)
}

func patchArray(v *hujson.Value, before, after list, indent string) {
	l, from := listOf(*v), matchRows(before.items, after.items)
	inner := l.indent(indent)
	for j, i := range from {
		if i >= 0 {
			patchValue(&l.items[i].value, before.items[i].value, after.items[j].value, inner)
			l.items[i].place = j + 1
		}
	}
	for j, i := range from {
		if i < 0 {
			l.add(hujson.Value{}, indented(after.items[j].value, inner), indent)
			l.items[len(l.items)-1].place = j + 1
		}
	}
	l.keep(func(it item) bool { return it.place > 0 })
	slices.SortFunc(l.items, func(a, b item) int { return a.place - b.place })
	l.store(v)
}

// matchRows returns for each row of after the index of the row of before that it comes from, or -1.
func matchRows(before, after []item) []int {
	from, used := slices.Repeat([]int{-1}, len(after)), make([]bool, len(before))
	id := func(v hujson.Value) hujson.Value { return listOf(v).get("id") }
	for _, same := range []func(a, b hujson.Value) bool{
		func(a, b hujson.Value) bool { return equal(id(a), id(b)) },
		equal,
		func(a, b hujson.Value) bool {
			return kind(id(a)) == 0 && equal(listOf(a).get("name"), listOf(b).get("name"))
		},
		func(a, _ hujson.Value) bool { return kind(id(a)) == 0 && len(before) == len(after) }, // it was renamed
	} {
		for j := range after {
			for i := 0; i < len(before) && from[j] < 0; i++ {
				if !used[i] && same(before[i].value, after[j].value) {
					from[j], used[i] = i, true
				}
			}
		}
	}
	return from
}

// indented returns a copy of v that is laid out for a place with that indentation.
func indented(v hujson.Value, indent string) hujson.Value {
	v = hujson.Value{Value: v.Value}.Clone()
	l := listOf(v)
	if len(l.items) == 0 {
		return v
	}
	for i := range l.items {
		l.items[i].lead = "\n" + indent + "  "
		l.items[i].value.Value = indented(l.items[i].value, indent+"  ").Value
	}
	l.end = "\n" + indent
	l.store(&v)
	return v
}
