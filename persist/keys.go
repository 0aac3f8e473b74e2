package persist

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	// maxUnknown bounds the work on a file that is not Perch's at all.
	maxUnknown = 1000
	// maxListed is how many unknown keys one message names.
	maxListed = 5
)

// UnknownKey is a key of an edited file that means nothing to this Perch.
type UnknownKey struct {
	// In is the keys and indexes that lead to the object that has it.
	In   []string
	Name string
	Line int
	// Nearest is the known key that is most like it.
	Nearest string
	// Misspelt says that it is probably a typo for Nearest, which the file lacks.
	Misspelt bool
}

func (k UnknownKey) Error() string {
	return fmt.Sprintf("line %d: unknown key %.60q; the nearest known one is %q", k.Line, k.Name, k.Nearest)
}

// Row returns the index of the row that has the key, at any depth, in the list of that name at the top of the file.
func (k UnknownKey) Row(list string) (index int, ok bool) {
	if len(k.In) < 2 || k.In[0] != list {
		return 0, false
	}
	index, err := strconv.Atoi(k.In[1])
	return index, err == nil
}

// UnknownKeys reports the unknown keys of the file at path as one error, or nil if there are none.
func UnknownKeys(path string, keys []UnknownKey) error {
	if len(keys) == 0 {
		return nil
	}
	var parts []string
	for _, key := range keys[:min(len(keys), maxListed)] {
		parts = append(parts, key.Error())
	}
	if len(keys) > maxListed {
		parts = append(parts, fmt.Sprintf("and %d more", len(keys)-maxListed))
	}
	return fmt.Errorf("%s, %s", path, strings.Join(parts, ", "))
}

// keyCheck compares a document with the type that it is read into.
type keyCheck struct {
	text    []byte // as standard JSON
	unknown []UnknownKey
	// dotted has a document for each key such as "terminal.font_size". They are read last, and so win.
	dotted [][]byte
}

func (c *keyCheck) line(v hujson.Value) int { return lineAt(c.text, v.StartOffset) }

func (c *keyCheck) value(v hujson.Value, t reflect.Type, path []string) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	object, isObject := v.Value.(*hujson.Object)
	array, isArray := v.Value.(*hujson.Array)
	switch {
	case readsItself(t):
	case isObject && (t.Kind() == reflect.Struct || t.Kind() == reflect.Map):
		return c.object(object, t, path)
	case isArray && t.Kind() == reflect.Slice:
		for i, element := range array.Elements {
			if err := c.value(element, t.Elem(), append(slices.Clip(path), strconv.Itoa(i))); err != nil {
				return err
			}
		}
		return nil
	}
	err := json.Unmarshal(c.text[v.StartOffset:v.EndOffset], reflect.New(t).Interface())
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a %s", strings.Join(path, "."), e.Value)
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", c.line(v), err)
	}
	return nil
}

func (c *keyCheck) object(object *hujson.Object, t reflect.Type, path []string) error {
	known, seen := keysOf(t, len(path) == 0), map[string]hujson.Value{}
	var unknown []hujson.ObjectMember
	for _, m := range object.Members {
		name := nameOf(m)
		var inner reflect.Type
		if t.Kind() == reflect.Map {
			inner = t.Elem()
		} else {
			name = strings.ToLower(name)
			inner = known[name]
		}
		if inner == nil {
			unknown = append(unknown, m)
			continue
		}
		if first, repeated := seen[name]; repeated {
			return fmt.Errorf("line %d: %.60q is on line %d too; keep one of them", c.line(m.Name), name, c.line(first))
		}
		seen[name] = m.Name
		if err := c.value(m.Value, inner, append(slices.Clip(path), name)); err != nil {
			return err
		}
		if t.Kind() == reflect.Struct && strings.Contains(name, ".") {
			nested := string(c.text[m.Value.StartOffset:m.Value.EndOffset])
			for _, key := range slices.Backward(strings.Split(name, ".")) {
				nested = fmt.Sprintf("{%q:%s}", key, nested)
			}
			c.dotted = append(c.dotted, []byte(nested))
		}
	}
	for _, m := range unknown {
		if len(c.unknown) == maxUnknown {
			return fmt.Errorf("line %d: it has more than %d unknown keys", c.line(m.Name), maxUnknown)
		}
		key := UnknownKey{In: path, Name: nameOf(m), Line: c.line(m.Name)}
		key.Nearest, key.Misspelt = nearest(key.Name, slices.Sorted(maps.Keys(known)))
		if _, present := seen[key.Nearest]; present {
			key.Misspelt = false
		}
		c.unknown = append(c.unknown, key)
	}
	return nil
}

func readsItself(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Unmarshaler]()) || p.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// keysOf returns a struct's keys in lower case. At the top of a file, they include the version and dotted keys.
func keysOf(t reflect.Type, top bool) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	if t.Kind() != reflect.Struct || readsItself(t) {
		return keys
	}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || name == "-" || field.Anonymous && name == "" {
			continue
		}
		name = strings.ToLower(cmp.Or(name, field.Name))
		keys[name] = field.Type
		if top {
			for inner, t := range keysOf(field.Type, false) {
				keys[name+"."+inner] = t
			}
		}
	}
	if top {
		keys["version"] = reflect.TypeFor[int]()
	}
	return keys
}

// nearest returns the known key that is most like name, and whether it is alike enough to have been meant.
func nearest(name string, known []string) (best string, alike bool) {
	name = fmt.Sprintf("%.60s", strings.ToLower(name))
	least := 0
	for _, key := range known {
		// A key that was put at the top instead of in its group is like the dotted one.
		d := min(distance(name, key), distance(name, key[strings.LastIndex(key, ".")+1:]))
		if len(key) > len("name") && strings.Contains(name, key) { // as in "github_account"
			d = min(d, 1)
		}
		if best == "" || d < least {
			best, least = key, d
		}
	}
	return best, least <= max(1, len(best)/3)
}

// distance counts the letters to add, drop, replace or swap to make b of a.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
