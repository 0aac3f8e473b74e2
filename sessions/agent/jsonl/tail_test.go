package jsonl

import (
	"os"
	"path/filepath"
	"testing"
)

func TestATailGivesEachWholeLineOnceAndSaysWhenItRestarts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.jsonl")
	if err := os.WriteFile(path, []byte("1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	tail := TailFromEnd(path)
	tail.LookBack = 10
	for _, c := range []struct{ content, want string }{
		{"1\n", ""},
		{"1\n2\n3", "2\n"},
		{"1\n2\n34\n", "34\n"},
		{"5\n6\n7\n8\n", "restart 5\n6\n7\n8\n"},
		{"5\n6\n7\n8\n1111\n2222\n3333\n", "restart 2222\n3333\n"},
	} {
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		got := ""
		err := tail.Read(path, Shortened(), func() { got += "restart " }, func(line []byte) { got += string(line) })
		if err != nil || got != c.want {
			t.Fatalf("%q gave %q, %v; want %q", c.content, got, err, c.want)
		}
	}
}
