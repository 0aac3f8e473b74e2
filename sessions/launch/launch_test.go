//go:build unix

package launch

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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
		if got := ParseArgs(words(given)).Resuming("new").Words(); !slices.Equal(got, words(want+"|--resume|new")) {
			t.Errorf("%s resumes as %q", given, got)
		}
	}
}

func TestAnUnpromptedSessionStartsAfreshUnlessItIsAFork(t *testing.T) {
	for given, want := range map[string]string{"-c|-n|Mine": "-n|Mine", "-r|old|--fork-session": "-r|old|--fork-session"} {
		if got := ParseArgs(words(given)).Afresh().Words(); !slices.Equal(got, words(want)) {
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
		rest, prompt := ParseArgs(words(given)).TakePrompt()
		if got := append(rest.Words(), "="+prompt); !slices.Equal(got, words(want)) {
			t.Errorf("%s gives %q", given, got)
		}
	}
	if ParseArgs(words("one prompt")).CheckPrompt("another") == nil {
		t.Error("two prompts were accepted")
	}
}

func TestTheLastChoiceReplacesAStartingValue(t *testing.T) {
	for _, c := range []struct {
		given string
		last  Choices
		want  string
	}{
		{"--permission-mode|acceptEdits", Choices{}, "--permission-mode|acceptEdits"},
		{"--permission-mode=acceptEdits", Choices{Mode: "plan"}, "--permission-mode|plan"},
		{"--dangerously-skip-permissions", Choices{Mode: "plan"}, "--allow-dangerously-skip-permissions|--permission-mode|plan"},
		{"--model|opus[1m]|--effort|low", Choices{Model: "claude-opus-5", Effort: "high"}, "--model|opus[1m]|--effort|high"},
		{"--model|opus", Choices{Model: "claude-sonnet-5", Effort: "high"}, ""},
	} {
		if got := ParseArgs(words(c.given)).Keeping(c.last).Words(); !slices.Equal(got, words(c.want)) {
			t.Errorf("%s with %+v gives %q", c.given, c.last, got)
		}
	}
	if ParseArgs(words("--permission-mode|acceptEdits")).Permits("bypassPermissions") {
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
		if got := ParseArgs(given).Words(); !slices.Equal(got, given) {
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
		rest, settings, err := ParseArgs(words(given)).TakeSettings(dir)
		if err != nil || string(settings) != want || !slices.Equal(rest.Words(), []string{"-c"}) {
			t.Errorf("%s gives %q and %q, %v", given, rest.Words(), settings, err)
		}
	}
}

func program(t *testing.T, path, content string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestClaudeIsFoundWhereItsInstallerPutsItThoughThePathLacksIt(t *testing.T) {
	home := t.TempDir()
	env := Env{"HOME=" + home, "PATH=" + t.TempDir() + ":."}
	t.Chdir(filepath.Dir(program(t, filepath.Join(home, "project", "claude"), "")))
	if path, err := env.Claude(); !errors.Is(err, ErrNoClaude) {
		t.Fatalf("found %q, %v", path, err)
	}
	want := program(t, filepath.Join(home, ".local", "bin", "claude"), "")
	if got, err := env.Claude(); got != want {
		t.Fatalf("found %q, %v", got, err)
	}
}
