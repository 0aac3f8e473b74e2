package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const orchard = "/home/pat/orchard"

func uuid(n int) string { return fmt.Sprintf("%08d-b39c-4336-ae09-4ebdaa617ea7", n) }

// record writes the nth conversation of the orchard, which is newer than those before it.
func record(t testing.TB, home string, n int, lines ...string) {
	path := filepath.Join(home, "projects", "-home-pat-orchard", uuid(n)+extension)
	write(t, path, lines...)
	must(t, os.Chtimes(path, time.Time{}, time.Unix(int64(1e9+n), 0)))
}

func TestTitleIsTheBestThereIs(t *testing.T) {
	var (
		custom = func(title string) string { return `{"type":"custom-title","customTitle":` + quote(title) + "}\n" }
		ai     = `{"type":"ai-title","aiTitle":"Claude's"}` + "\n"
		last   = `{"type":"last-prompt","lastPrompt":"the last"}` + "\n" + `{"type":"last-prompt"}` + "\n"
		huge   = prompt(strings.Repeat("x", 3*endSize))
		wiped  = prompt("<command-name>/clear</command-name>")
	)
	for want, lines := range map[string][]string{
		"newer":         {custom("older"), prompt("first"), huge, custom("newer"), ai},
		"Claude's":      {ai, prompt("first"), custom("taken back"), custom(""), huge, last},
		"two lines[31m": {wiped, prompt("/compact"), prompt("two\nlines\x1b[31m"), prompt("second"), last},
		"the last":      {huge, last},
		"Untitled":      {prompt("<pasted_content>"), input("m1", 1)},
		strings.Repeat("語", maxTitle-1) + "…": {prompt(strings.Repeat("語", 999))},
	} {
		home := t.TempDir()
		record(t, home, 1, lines...)
		if past, err := Past(home, orchard, nil); err != nil || len(past) != 1 || past[0].Title != want {
			t.Errorf("got %+v, %v, want the title %q", past, err, want)
		}
	}
}

func TestPastIsTheNewestThatAreFreeAndNotEmpty(t *testing.T) {
	const count = maxPast + 10
	home := t.TempDir()
	if past, err := Past(home, orchard, nil); len(past) != 0 || err != nil {
		t.Errorf("a folder with no conversations has %+v, %v", past, err)
	}
	for n := range count + 1 {
		record(t, home, n, prompt("prune"))
	}
	record(t, home, count+1, `{"type":"custom-title","customTitle":"cleared"}`+"\n", prompt("<command-name>/clear</command-name>"))
	write(t, filepath.Join(ProjectFolder(home, orchard), "agent-a1732355"+extension), prompt("help"))

	past, err := Past(home, orchard, []string{uuid(count)})
	if err != nil || len(past) != maxPast {
		t.Fatalf("got %d conversations, %v", len(past), err)
	}
	for i, c := range past {
		if n := count - 1 - i; c.ID != uuid(n) || c.At.Unix() != int64(1e9+n) {
			t.Errorf("conversation %d is %+v, want %s", i, c, uuid(n))
		}
	}
}

func TestFolderIsNamedByUTF16Units(t *testing.T) {
	if got, want := filepath.Base(ProjectFolder("", "/my orch_ard.é🍎")), "-my-orch-ard----"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
