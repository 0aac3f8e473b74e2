package claude

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"perch/sessions/launch"

	"pgregory.net/rapid"
)

func words(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return r == '|' })
}

func TestResumingKeepsTheUsersFlagsAndDropsWhatChoseOrBeganTheConversation(t *testing.T) {
	for given, want := range map[string]string{
		"--model|opus|-c": "--model|opus",
		"--resume|old|--fork-session|--verbose|fix it":     "--verbose",
		"--session-id=abc|-n|Mine|-w|--add-dir|a|b":        "--add-dir|a|b",
		"--permission-mode|plan|fix it|--effort=high":      "--permission-mode|plan|--effort=high",
		"--append-system-prompt|- be brief|--|-x|--resume": "--append-system-prompt|- be brief",
	} {
		if got := parseArgs(words(given)).resuming("new").words(); !slices.Equal(got, words(want+"|--resume|new")) {
			t.Errorf("%s resumes as %q", given, got)
		}
	}
}

func TestAnUnpromptedSessionStartsAfreshUnlessItIsAFork(t *testing.T) {
	for given, want := range map[string]string{"-c|-n|Mine": "-n|Mine", "-r|old|--fork-session": "-r|old|--fork-session"} {
		if got := parseArgs(words(given)).afresh().words(); !slices.Equal(got, words(want)) {
			t.Errorf("%s starts again as %q", given, got)
		}
	}
}

func TestAPromptLeavesTheArguments(t *testing.T) {
	for given, want := range map[string]string{
		"--verbose|fix it|--model|opus": "--verbose|--model|opus|=fix it",
		"--add-dir|a|--|--help":         "--add-dir|a|=--help",
		"doctor":                        "doctor|=",
		"-p|sum it up":                  "-p|sum it up|=",
	} {
		rest, prompt := Agent{}.TakePrompt(words(given))
		if got := slices.Concat(rest, []string{"=" + prompt}); !slices.Equal(got, words(want)) {
			t.Errorf("%s gives %q", given, got)
		}
	}
	if (Agent{}).CheckPrompt(words("one prompt"), "another") == nil {
		t.Error("two prompts were accepted")
	}
}

func TestTheLastChoiceReplacesAStartingValue(t *testing.T) {
	for _, c := range []struct {
		given string
		last  choices
		want  string
	}{
		{"--permission-mode|acceptEdits", choices{}, "--permission-mode|acceptEdits"},
		{"--permission-mode=acceptEdits", choices{Mode: "plan"}, "--permission-mode|plan"},
		{"--dangerously-skip-permissions", choices{Mode: "plan"}, "--allow-dangerously-skip-permissions|--permission-mode|plan"},
		{"--model|opus[1m]|--effort|low", choices{Model: "claude-opus-5", Effort: "high"}, "--model|opus[1m]|--effort|high"},
		{"--model|opus", choices{Model: "claude-sonnet-5", Effort: "high"}, ""},
	} {
		if got := parseArgs(words(c.given)).keeping(c.last).words(); !slices.Equal(got, words(c.want)) {
			t.Errorf("%s with %+v gives %q", c.given, c.last, got)
		}
	}
	if parseArgs(words("--permission-mode|acceptEdits")).permits("bypassPermissions") {
		t.Error("a transcript could turn permissions off")
	}
}

func TestParsingLosesNoArgument(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	word := rapid.SampledFrom([]string{"", "-", "--", "-c", "--add-dir", "--model", "--model=a", "a", "- b", "="})
	rapid.Check(t, func(t *rapid.T) {
		given := rapid.SliceOf(word).Draw(t, "words")
		if got := parseArgs(given).words(); !slices.Equal(got, given) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestTheLastSettingsFlagIsTakenAsClaudeWould(t *testing.T) {
	dir := t.TempDir()
	program(t, filepath.Join(dir, "mine.json"), "\ufeff{}\r\n")
	for given, want := range map[string]string{
		`--settings|absent|-c|--settings={"a":"b=c"}`: `{"a":"b=c"}`,
		`-c|--settings|mine.json`:                     "{}\r\n",
	} {
		rest, settings, err := parseArgs(words(given)).takeSettings(dir)
		if err != nil || string(settings) != want || !slices.Equal(rest.words(), []string{"-c"}) {
			t.Errorf("%s gives %q and %q, %v", given, rest.words(), settings, err)
		}
	}
}

func program(t *testing.T, path, content string) string {
	t.Helper()
	if runtime.GOOS == "windows" && filepath.Ext(path) == "" {
		path += ".exe"
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestClaudeIsFoundWhereItsInstallerPutsItThoughThePathLacksIt(t *testing.T) {
	home := t.TempDir()
	env := launch.Env{"HOME=" + home, "PATH=" + t.TempDir() + string(filepath.ListSeparator) + "."}
	t.Chdir(filepath.Dir(program(t, filepath.Join(home, "project", "claude"), "")))
	if path, err := (Agent{}).Find(env); !errors.Is(err, launch.ErrNotInstalled) {
		t.Fatalf("found %q, %v", path, err)
	}
	want := program(t, filepath.Join(home, ".local", "bin", "claude"), "")
	if got, err := (Agent{}).Find(env); got != want {
		t.Fatalf("found %q, %v", got, err)
	}
}
