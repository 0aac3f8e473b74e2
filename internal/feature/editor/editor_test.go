package editor

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestTheChosenEditorWinsThenThePreferredThenTheFirstInstalled(t *testing.T) {
	installed := []string{"/usr/sbin/zed", "/bin/vim", "/bin/subl", "/bin/kate", "/opt/my editor"}
	lookPath := func(program string) (string, error) {
		if i := slices.IndexFunc(installed, func(p string) bool { return p == program || path.Base(p) == program }); i >= 0 {
			return installed[i], nil
		}
		return "", errors.New("not found")
	}
	for _, c := range []struct {
		search Search
		want   Program
	}{
		{Search{}, "/bin/subl"},
		{Search{Preferred: []string{"vim", ""}}, "/bin/subl"},
		{Search{Preferred: []string{"code --wait", "kate -b"}}, "/bin/kate"},
		{Search{Chosen: "/opt/my editor", Preferred: []string{"kate"}}, "/opt/my editor"},
		{Search{Chosen: "absent"}, ""},
	} {
		c.search.LookPath = lookPath
		if got, err := Find(c.search); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%q, %q: got %q, %v; want %q", c.search.Chosen, c.search.Preferred, got, err, c.want)
		}
	}
}

func TestAPathIsOneArgument(t *testing.T) {
	const folder, file = "/my app", "/my app/$(a); b.go"
	for program, want := range map[Program][]string{
		"/bin/code":    {folder, "--goto", file + ":22:1"},
		"/bin/zed":     {folder, file + ":22:1"},
		"/opt/idea.sh": {folder, "--line", "22", file},
		"/bin/gvim":    {"+22", file},
		"/bin/unknown": {file},
	} {
		if got, err := program.Args(folder, Location{File: file, Line: 22}); !slices.Equal(got, want) || err != nil {
			t.Errorf("%s gets %q, %v; want %q", program, got, err, want)
		}
		if got, _ := program.Args(folder, Location{}); !slices.Equal(got, []string{folder}) {
			t.Errorf("for a folder, %s gets %q", program, got)
		}
	}
	if got, err := Program("code.CMD").Args(folder, Location{File: "/a&calc.go"}); err == nil {
		t.Errorf("a batch file gets %q", got)
	}
}

func TestALocationIsReadAsItWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Location{
			File: rapid.StringMatching(`(C:\\|/|~/)?[a-z0-9é_/ -]*\.[a-z]+`).Draw(t, "file"),
			Line: rapid.IntRange(1, 1e6).Draw(t, "line"), Column: rapid.IntRange(0, 3).Draw(t, "column"),
		}
		text := fmt.Sprint(want.File, ":", want.Line)
		if want.Column > 0 {
			text += fmt.Sprint(":", want.Column)
		}
		if got, ok := ParseLocation(text); got != want || !ok {
			t.Fatalf("%q is %+v", text, got)
		}
	})
	for _, text := range []string{"", "a.go", "a.go:", ":22", "a.go:-1", "22", "http://localhost:4120", "a.go:99999999999"} {
		if got, ok := ParseLocation(text); ok {
			t.Errorf("%q is %+v", text, got)
		}
	}
}
