package history

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"perch/sessions/agent"
)

// messages is a format that has a Message on each line.
type messages struct{ agent.Transcripts }

func (messages) ParseLine(line []byte) agent.Line {
	var m agent.Message
	if json.Unmarshal(line, &m) != nil {
		return agent.Line{}
	}
	return agent.Line{Messages: []agent.Message{m}}
}

func line(role agent.Role, text string) string {
	return fmt.Sprintf("{\"role\":%q,\"text\":%q}\n", role, text)
}

func open(t rapid.TB, dir, content string) *File {
	path := filepath.Join(dir, "transcript")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := Open(messages{}, path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func texts(entries []Entry) (all []string) {
	for _, e := range entries {
		all = append(all, strings.TrimSpace(e.Text))
	}
	return all
}

func TestPagesHaveEachMessageOnceFromEitherEnd(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	rapid.Check(t, func(t *rapid.T) {
		var content strings.Builder
		var want []string
		for i, padding := range rapid.SliceOfN(rapid.SampledFrom([]int{-1, 0, 0, 0, 0, 10, window - 40, maxBuffer + 1}), 0, 6).Draw(t, "paddings") {
			if padding < 0 {
				content.WriteString("{\"role\":\"user\",\"te\x00\n\n")
				continue
			}
			for j := range 1 + 60*(1-min(padding, 1)) {
				want = append(want, fmt.Sprint(i, "-", j))
				fmt.Fprintf(&content, "{\"role\":\"user\",\"text\":\"%s\"%s}\n", want[len(want)-1], strings.Repeat(" ", padding))
			}
		}
		end := int64(content.Len())
		content.WriteString(rapid.SampledFrom([]string{"", `{"role":"us`, `{"text":"` + strings.Repeat("x", 3*window)}).Draw(t, "unfinished"))
		file := open(t, dir, content.String())
		defer file.Close()

		page, err := file.Before(ctx, math.MaxInt64)
		if page.To != end || !page.Last {
			t.Fatalf("the last page ends at %d, want %d", page.To, end)
		}
		backwards := texts(page.Entries)
		for page.From > 0 && err == nil {
			page, err = file.Before(ctx, page.From)
			backwards = append(texts(page.Entries), backwards...)
		}
		var forwards []string
		for page = (Page{}); !page.Last && err == nil; {
			page, err = file.After(ctx, page.To)
			forwards = append(forwards, texts(page.Entries)...)
		}
		if err != nil || !slices.Equal(backwards, want) || !slices.Equal(forwards, want) || page.To != end {
			t.Fatalf("error %v, end %d; backwards %q, forwards %q, want %q", err, page.To, backwards, forwards, want)
		}
	})
}

func TestAWholeLastLineNeedsNoLineFeedAndIsNotReadTwice(t *testing.T) {
	dir, first := t.TempDir(), strings.TrimSpace(line(agent.User, "one"))
	file := open(t, dir, first)
	defer file.Close()
	page, _ := file.Before(t.Context(), math.MaxInt64)
	grown := open(t, dir, first+"\n"+line(agent.User, "two"))
	defer grown.Close()
	more, _ := grown.After(t.Context(), page.To)
	if got := texts(append(page.Entries, more.Entries...)); !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("got %q", got)
	}
}

func TestLongTextsAreCut(t *testing.T) {
	file := open(t, t.TempDir(), line(agent.ToolResult, strings.Repeat("é", maxToolText))+line(agent.User, strings.Repeat("x", 3*maxString)))
	defer file.Close()
	page, _ := file.After(t.Context(), 0)
	if len(page.Entries) != 2 || !strings.HasSuffix(page.Entries[0].Text, "é\n… the rest is left out") || len(page.Entries[1].Text) != maxString {
		t.Errorf("got %.80q", texts(page.Entries))
	}
}

func TestFindGoesFromTheNewestAndOnFromWhereItEnded(t *testing.T) {
	dir := t.TempDir()
	lines := []string{line(agent.User, "Cider, cider"), line(agent.ToolResult, "cider cider"+strings.Repeat(".", window)), line(agent.Assistant, "**CIDER**")}
	find := func(content string, from int64) (got []Match, end int64) {
		file := open(t, dir, content)
		defer file.Close()
		end, err := file.Find(t.Context(), "cider", from, func(batch []Match) { got = append(got, batch...) })
		if err != nil {
			t.Fatal(err)
		}
		return got, end
	}
	got, end := find(lines[0]+lines[1]+lines[2][:9], 0)
	if want := []Match{{Position{Offset: int64(len(lines[0]))}, 0}, {Nth: 1}, {}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, _ := find(strings.Join(lines, ""), end); !slices.Equal(got, []Match{{Position{Offset: end}, 0}}) {
		t.Errorf("then got %v", got)
	}
	if got, _ := find(strings.Repeat(lines[0], MaxMatches), 0); len(got) != MaxMatches {
		t.Errorf("got %d matches", len(got))
	}
}

func TestSeveralTranscriptsReadAsOne(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		var paths, want []string
		var last string
		for i, padding := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, window - 30, window}), 1, 4).Draw(t, "paddings") {
			if i > 0 {
				want = append(want, "Another conversation begins here")
			}
			paths, want = append(paths, filepath.Join(dir, fmt.Sprint(i))), append(want, fmt.Sprint(i))
			last = strings.TrimSpace(line(agent.User, fmt.Sprint(i)+strings.Repeat(" ", padding))) +
				rapid.SampledFrom([]string{"", "\n", "\r\n", "\n" + `{"role":"us`}).Draw(t, "end")
			if err := os.WriteFile(paths[i], []byte(last), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		file, err := Open(messages{}, paths...)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		before, _ := file.Before(t.Context(), math.MaxInt64)
		after, _ := file.After(t.Context(), 0)
		if !slices.Equal(texts(before.Entries), want) || !slices.Equal(texts(after.Entries), want) {
			t.Fatalf("backwards %q, forwards %q, want %q", texts(before.Entries), texts(after.Entries), want)
		}
		if start := file.LastStart(); start != file.Size()-int64(len(last)) || start != after.Entries[len(want)-1].Offset {
			t.Fatalf("the last starts at %d", start)
		}
	})
}
