package persist

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// list is an object or an array in a form whose items can be added, moved and removed with their comments.
type list struct {
	items []item
	start string // the rest of the opening bracket's line
	end   string // ahead of the closing bracket
	comma bool   // after the last item
}

type item struct {
	lead        string // the lines ahead of it
	name, value hujson.Value
	tail        string // the rest of its last line
	key         string
	place       int // in a new order, from 1
}

func listOf(v hujson.Value) (l list) {
	switch node := v.Value.(type) {
	case *hujson.Object:
		for _, m := range node.Members {
			l.items = append(l.items, item{lead: string(m.Name.BeforeExtra), name: m.Name, value: m.Value, key: nameOf(m)})
		}
		l.end = string(node.AfterExtra)
	case *hujson.Array:
		for _, element := range node.Elements {
			l.items = append(l.items, item{lead: string(element.BeforeExtra), value: element})
		}
		l.end = string(node.AfterExtra)
	}
	tail := &l.start
	for i := range l.items {
		it := &l.items[i]
		*tail, it.lead = cutLine(it.lead)
		tail, l.comma = &it.tail, it.value.AfterExtra != nil
	}
	*tail, l.end = cutLine(l.end)
	return l
}

// cutLine splits comments and spaces ahead of the first line break, unless a comment may run on past it.
func cutLine(extra string) (line, rest string) {
	i := strings.IndexByte(extra, '\n')
	if i < 0 {
		return "", extra
	}
	if _, err := hujson.Parse([]byte(extra[:i+1] + "0")); err != nil {
		return "", extra
	}
	return extra[:i], extra[i:]
}

// join keeps what follows a comment from becoming part of it.
func join(line, rest string) string {
	if strings.Contains(line[strings.LastIndexByte(line, '\n')+1:], "//") && !strings.HasPrefix(rest, "\n") {
		return line + "\n" + rest
	}
	return line + rest
}

func (l list) store(v *hujson.Value) {
	var object hujson.Object
	var array hujson.Array
	tail := l.start
	for i, it := range l.items {
		lead := hujson.Extra(join(tail, it.lead))
		tail = it.tail
		// The parser marks a trailing comma by an AfterExtra that is not nil.
		if last := i == len(l.items)-1; last && l.comma {
			it.value.AfterExtra = append(hujson.Extra{}, it.value.AfterExtra...)
		} else if last {
			tail, it.value.AfterExtra = string(it.value.AfterExtra)+tail, nil
		}
		if kind(*v) == '{' {
			it.name.BeforeExtra = lead
			object.Members = append(object.Members, hujson.ObjectMember{Name: it.name, Value: it.value})
		} else {
			it.value.BeforeExtra = lead
			array.Elements = append(array.Elements, it.value)
		}
	}
	end := hujson.Extra(join(tail, l.end))
	object.AfterExtra, array.AfterExtra = end, end
	if kind(*v) == '{' {
		v.Value = &object
	} else {
		v.Value = &array
	}
}

func (l list) get(key string) hujson.Value {
	if i := slices.IndexFunc(l.items, func(it item) bool { return it.key == key }); i >= 0 {
		return l.items[i].value
	}
	return hujson.Value{}
}

// indent is that of the items, in a list that has outer.
func (l list) indent(outer string) string {
	for _, it := range l.items {
		if i := strings.LastIndexByte(it.lead, '\n'); i >= 0 && strings.TrimSpace(it.lead[i:]) == "" {
			return it.lead[i+1:]
		}
	}
	return outer + "  "
}

// add puts an item last, on a line of its own unless the others share one.
func (l *list) add(name, value hujson.Value, outer string) {
	it := item{lead: "\n" + l.indent(outer), name: name, value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value.Value}}
	if name.Value != nil {
		it.key = nameOf(hujson.ObjectMember{Name: name})
	}
	if n := len(l.items); n > 0 && !strings.Contains(l.items[n-1].lead, "\n") {
		it.lead = " "
	} else if !strings.Contains(l.end, "\n") {
		l.end += "\n" + outer
	}
	l.items = append(l.items, it)
}

// keep removes the other items, but not the comments around them.
func (l *list) keep(wanted func(item) bool) {
	var kept []item
	comments := ""
	for _, it := range l.items {
		if wanted(it) {
			it.lead, comments = join(comments, it.lead), ""
			kept = append(kept, it)
			continue
		}
		around := []string{string(it.value.AfterExtra), it.tail}
		if it.name.Value != nil {
			around = slices.Insert(around, 0, string(it.name.AfterExtra), string(it.value.BeforeExtra))
		}
		text := it.lead
		for _, extra := range around {
			if strings.TrimSpace(extra) != "" {
				text = join(text, strings.TrimLeft(extra, " \t"))
			}
		}
		if strings.TrimSpace(text) != "" {
			comments = join(comments, strings.TrimRight(text, " \t\n"))
		}
	}
	l.items, l.end = kept, join(comments, l.end)
	if len(kept) == 0 && strings.TrimSpace(l.start+l.end) == "" {
		l.start, l.end = "", ""
	}
}
