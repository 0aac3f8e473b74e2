package transcript

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"perch/sessions/agent"
)

func TestMessageCountsOnceWithItsFinalUsage(t *testing.T) {
	p := newProject(t)
	p.add("a", reply("m1", "thinking", agent.Tokens{Input: 1, Output: 2, CacheRead: 300, CacheWrite: 4000}))
	p.read("a")
	final := agent.Tokens{Input: 1, Output: 20, CacheRead: 300, CacheWrite: 4000}
	p.add("a", reply("m1", "text", final), reply("m1", "tool", final))
	if got, want := p.read("a"), (agent.Usage{Tokens: final, Context: 4321}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOnlyTheModelsMessagesCount(t *testing.T) {
	p := newProject(t)
	p.expect(0, 0, "a")
	p.add("a", input("m1", 100), prompt(input("m2", 5)), "output_tokens\n", "\n", `{"output_tokens":"`+"\n", `]]"output_tokens"}`+"\n",
		strings.Replace(input("m3", 5), `"type":"assistant"`, `"type":"progress"`, 1), input("m4", -7), input("notice", 0))
	p.expect(100, 100, "a")
}

func TestLineCountsOnceItIsComplete(t *testing.T) {
	p, second := newProject(t), input("m2", 20)
	p.add("a", input("m1", 1), second[:len(second)/2])
	p.expect(1, 1, "a")
	p.add("a", second[len(second)/2:])
	p.expect(21, 20, "a")
}

func TestLinesAlreadyReadAreNotReadAgain(t *testing.T) {
	p, padding := newProject(t), prompt(strings.Repeat("x", 10<<10))
	p.add("a", input("m1", 1), padding)
	p.read("a")
	must(t, os.WriteFile(p.path("a"), []byte(input("m1", 9)+padding+input("m2", 20)), 0o600))
	p.expect(21, 20, "a")
}

func TestReplacedFileIsReadAgainWithoutCountingTwice(t *testing.T) {
	for name, c := range map[string]struct {
		content        string
		total, context int64
	}{
		"emptied": {"", 21, 0},
		"shorter": {input("m1", 1), 21, 1},
		"longer":  {input("m3", 300) + input("m1", 1) + input("m2", 20), 321, 20},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.add("a", input("m1", 1), input("m2", 20))
			p.read("a")
			must(t, os.WriteFile(p.path("a"), []byte(c.content), 0o600))
			p.expect(c.total, c.context, "a")
		})
	}
}

func TestTranscriptIsFollowedWhenItMoves(t *testing.T) {
	p := newProject(t)
	p.add("a", input("m1", 1))
	p.read("a")
	moved := filepath.Join(t.TempDir(), "worktree")
	must(t, os.Rename(p.dir, moved))
	p.dir = moved
	p.add("a", input("m2", 20))
	p.expect(21, 20, "a")
}

func TestSubagentsAddTokensButNoContext(t *testing.T) {
	p := newProject(t)
	p.add("a", input("m1", 1), sidechain(input("m2", 20)))
	p.add("a/subagents/agent-1", sidechain(input("m3", 300)))
	p.expect(321, 1, "a")
	p.add("a/subagents/workflows/run/agent-2", sidechain(input("m4", 4000)))
	p.expect(4321, 1, "a")
}

func TestCompactionLowersContext(t *testing.T) {
	p, kept := newProject(t), input("m1", 9000)
	p.add("a", kept, `{"type":"system","subtype":"compact_boundary","compactMetadata":{"preTokens":9000,"postTokens":70},"timestamp":"2027-01-02T09:00:00.000Z"}`+"\n")
	p.expect(9000, 70, "a")
	p.add("a", kept)
	p.expect(9000, 70, "a")
	p.add("a", strings.Replace(input("m2", 100), "T08:", "T10:", 1))
	p.expect(9100, 100, "a")
}

func TestTokensAddUpAcrossClearAndBranch(t *testing.T) {
	p := newProject(t)
	p.add("a", input("m1", 1))
	p.read("a")
	p.add("a", input("late", 20))
	p.expect(21, 0, "a", "cleared")
	p.add("cleared", input("m2", 300))
	p.add("branch", input("m2", 300), input("m3", 4000))
	p.expect(4321, 4000, "a", "cleared", "branch")
	p.expect(4321, 20, "cleared", "branch", "a")
	p.meter = NewMeter(p.locate)
	p.expect(4321, 20, "cleared", "branch", "a")
}

func TestHugeLineIsCountedInLittleMemory(t *testing.T) {
	p := newProject(t)
	p.add("a", reply("m1", strings.Repeat(`say "\" `, 2<<20), agent.Tokens{Input: 7}))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	p.expect(7, 7, "a")
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
		t.Errorf("reading allocated %d bytes", used)
	}
}

func TestTotalIsTheSameHoweverTheFileGrows(t *testing.T) {
	for seed := range uint64(20) {
		random, p := rand.New(rand.NewPCG(seed, 0)), newProject(t)
		var (
			content strings.Builder
			want    agent.Usage
		)
		for i := range 20 {
			used := agent.Tokens{Input: 1 + random.Int64N(99), CacheRead: random.Int64N(9999), CacheWrite: random.Int64N(999)}
			for range 1 + random.IntN(3) {
				used.Output += random.Int64N(50)
				content.WriteString(reply(fmt.Sprint("m", i), awkwardText(random, 1<<random.IntN(17)), used))
			}
			content.WriteString(prompt(awkwardText(random, 999)))
			want = agent.Usage{Tokens: want.Tokens.Plus(used), Context: used.Total()}
		}
		var got agent.Usage
		for piece := range slices.Chunk([]byte(content.String()), 2000+random.IntN(200_000)) {
			p.add("a", string(piece))
			got = p.read("a")
		}
		if got != want {
			t.Fatalf("seed %d: got %+v, want %+v", seed, got, want)
		}
	}
}

func TestPercentIsZeroOnlyWhenUnknown(t *testing.T) {
	for _, c := range []struct{ context, window, want int }{{0, 200, 0}, {50, 0, 0}, {1, 1e6, 1}, {83, 200, 42}, {300, 200, 100}} {
		if got := (agent.Usage{Context: int64(c.context)}).PercentOf(c.window); got != c.want {
			t.Errorf("%d of %d is %d%%, want %d%%", c.context, c.window, got, c.want)
		}
	}
}

func TestHistoryOutlivesTheAppButNotItsSession(t *testing.T) {
	path := filepath.Join(t.TempDir(), "conversations.json")
	h := agent.NewHistory(path)
	for _, conversation := range []string{"a", "b", "b", "c", "a"} {
		for _, session := range []string{"kept", "forgotten"} {
			_, err := h.Enter(session, conversation)
			must(t, err)
		}
	}
	h = agent.NewHistory(path)
	h.Load(func(session string) bool { return session == "kept" })
	for session, want := range map[string][]string{"kept": {"b", "c", "a"}, "forgotten": nil} {
		if got, _ := h.Enter(session, ""); !slices.Equal(got, want) {
			t.Errorf("%s has been through %q, want %q", session, got, want)
		}
	}
}

func TestHistoryThatIsReadLateComesAheadOfTheNew(t *testing.T) {
	path := filepath.Join(t.TempDir(), "conversations.json")
	must(t, os.Mkdir(path, 0o700))
	h := agent.NewHistory(path)
	h.Load(func(string) bool { return true })
	if _, err := h.Enter("s", "b"); err == nil {
		t.Error("it was saved in a folder's place")
	}
	must(t, os.Remove(path))
	must(t, os.WriteFile(path, []byte(`{"sessions": {"s": ["a"]}}`), 0o600))
	if got, err := h.Enter("s", "c"); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

// awkwardText has about size bytes, mostly of what JSON escapes or takes for structure.
func awkwardText(random *rand.Rand, size int) string {
	parts := []string{`"`, `\`, `\\`, "\n", "\x01", "<", "{", "}", "[", "]", "語", "a", "u"}
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}
