package persist

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// maxDepth is checked ahead of the parser, which would recurse until the stack overflows.
const maxDepth = 100

type keyError struct {
	error
	path []string
}

func (e keyError) Unwrap() error { return e.error }

// At marks an error of Check with the keys and indexes that lead to the mistake, so that its line can be named.
// Marks nest, the outer first. A nil error stays nil.
func At(err error, path ...string) error {
	if err == nil {
		return nil
	}
	inner, _ := errors.AsType[keyError](err)
	return keyError{error: err, path: slices.Concat(path, inner.path)}
}

func parse(text []byte) (hujson.Value, error) {
	if err := checkDepth(text); err != nil {
		return hujson.Value{}, err
	}
	text = bytes.Clone(text) // the tree shares it
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n') // ends a last comment
	}
	tree, err := hujson.Parse(text)
	if err != nil {
		first, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), "\n")
		return tree, fmt.Errorf("%.200s", first) // it may quote all that follows an unclosed quote
	}
	return tree, nil
}

func checkDepth(text []byte) error {
	skip := func(from int, end string) int {
		if n := bytes.Index(text[from:], []byte(end)); n >= 0 {
			return from + n + len(end) - 1
		}
		return len(text)
	}
	for i, depth, quoted := 0, 0, false; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case bytes.HasPrefix(text[i:], []byte("//")):
			i = skip(i+2, "\n")
		case bytes.HasPrefix(text[i:], []byte("/*")):
			i = skip(i+2, "*/")
		case c == '}' || c == ']':
			depth--
		case c == '{' || c == '[':
			depth++
			if depth > maxDepth {
				return fmt.Errorf("line %d: it is nested more than %d deep", lineAt(text, i), maxDepth)
			}
		}
	}
	return nil
}

func (f File[T]) decodeEdited(text []byte, r *contents[T]) error {
	tree, err := parse(text)
	if err != nil {
		return err
	}
	tree.Standardize() // keeps every offset
	standard := tree.Pack()
	if err := f.checkHeader(standard); err != nil {
		return err
	}
	keys := keyCheck{text: standard}
	if err := keys.value(tree, reflect.TypeFor[T](), nil); err != nil {
		return err
	}
	for _, layer := range append([][]byte{standard}, keys.dotted...) {
		if err := json.Unmarshal(layer, &r.value); err != nil {
			return err
		}
	}
	if err := f.check(r.value); err != nil {
		if e, ok := errors.AsType[keyError](err); ok {
			return fmt.Errorf("line %d: %w", lineAt(standard, offsetOf(tree, e.path)), err)
		}
		return err
	}
	r.unknown = keys.unknown
	if f.OnUnknownKey != nil {
		for _, key := range r.unknown {
			if err := f.OnUnknownKey(&r.value, key); err != nil {
				return err
			}
		}
	}
	return nil
}

// offsetOf is where the value at path begins, or else the nearest that holds it.
func offsetOf(v hujson.Value, path []string) int {
	if len(path) == 0 {
		return v.StartOffset
	}
	switch node := v.Value.(type) {
	case *hujson.Object:
		for n := len(path); n > 0; n-- {
			for _, m := range node.Members {
				if strings.EqualFold(nameOf(m), strings.Join(path[:n], ".")) {
					return offsetOf(m.Value, path[n:])
				}
			}
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(path[0]); err == nil && i < len(node.Elements) {
			return offsetOf(node.Elements[i], path[1:])
		}
	}
	return v.StartOffset
}

func nameOf(m hujson.ObjectMember) string {
	name, _ := m.Name.Value.(hujson.Literal)
	return name.String()
}
