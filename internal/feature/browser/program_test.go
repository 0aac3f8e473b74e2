package browser

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// environment finds the programs that its INSTALLED names, and nothing on this machine.
type environment []string

func (e environment) Get(name string) string {
	for _, entry := range e {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

func (e environment) Find(program, _ string) (string, error) {
	if !slices.Contains(strings.Fields(e.Get("INSTALLED")), program) {
		return "", os.ErrNotExist
	}
	return "/found/" + program, nil
}

func TestFindTakesTheUsersChoiceOrFails(t *testing.T) {
	type result struct {
		path string
		err  error
	}
	cases := map[string]result{
		"DISPLAY=:9;INSTALLED=chromium mine;PERCH_BROWSER=mine": {path: "/found/mine"},
		"DISPLAY=:9;INSTALLED=chromium;PERCH_BROWSER=mine":      {err: os.ErrNotExist},
		"DISPLAY=:9;INSTALLED=firefox":                          {err: ErrNotInstalled},
	}
	if runtime.GOOS == "linux" {
		cases["WAYLAND_DISPLAY=w;INSTALLED=brave google-chrome"] = result{path: "/found/google-chrome"}
		cases["DISPLAY=:9;INSTALLED=/var/lib/flatpak/exports/bin/com.brave.Browser"] = result{path: "/found//var/lib/flatpak/exports/bin/com.brave.Browser"}
		cases["INSTALLED=chromium"] = result{err: ErrNoDisplay}
	}
	for env, want := range cases {
		if got, err := Find(environment(strings.Split(env, ";"))); got.Path != want.path || !errors.Is(err, want.err) {
			t.Errorf("%s: got %q, %v", env, got.Path, err)
		}
	}
}

func TestTheBrowserGetsOnlyWhatADesktopProgramNeeds(t *testing.T) {
	needed := []string{"DISPLAY=:9", "XDG_RUNTIME_DIR=/run", "https_proxy=p", "SystemRoot=C:"}
	program, err := Find(append(environment{"PERCH_BROWSER=b", "INSTALLED=b", "GH_TOKEN=t", "BROWSER=perch", "WORK_PASS=t"}, needed...))
	if err != nil {
		t.Fatal(err)
	}
	cmd := program.command(t.Context(), "profile")
	if !slices.Equal(cmd.Env, needed) {
		t.Errorf("its environment is %q", cmd.Env)
	}
	if slices.Contains(cmd.Args, "--no-sandbox") != (os.Geteuid() == 0) {
		t.Errorf("as user %d its arguments are %q", os.Geteuid(), cmd.Args)
	}
}

func TestOnlyWebLinksAreWebLinks(t *testing.T) {
	for link, want := range map[string]string{
		"HTTP://Orchard.test:80": "http://orchard.test/", "https://orchard.test:80/a?b#c": "https://orchard.test:80/a?b#c",
		"https://orchard.test/a/../b?q=あ 'x'#top": "https://orchard.test/b?q=%E3%81%82%20%27x%27#top", "https://orchard.test/100%": "https://orchard.test/100%25",
		"file:///notes.html": "", "javascript:alert(1)": "", "chrome://settings": "", "--app=https://orchard.test": "",
		"https:///": "", "http:orchard.test": "", "https://orchard.test/\n": "", site + strings.Repeat("a", maxURL): "",
	} {
		if got, err := WebURL(link); got != want || (err == nil) != (want != "") {
			t.Errorf("%.40q: got %q, %v", link, got, err)
		}
	}
}
