package search

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"perch/sessions/agent"
)

// lines is a format that has a Line on each line, and counts those that a search goes through.
type lines struct {
	agent.Transcripts
	read atomic.Int32
}

func (l *lines) Searchable([]byte) bool { return l.read.Add(1) > 0 }

func (*lines) ParseLine(raw []byte) (line agent.Line) {
	if json.Unmarshal(raw, &line) != nil {
		return agent.Line{}
	}
	return line
}

type machine struct {
	t      *testing.T
	dir    string
	format lines
	index  *Index
	clock  int64
}

func newMachine(t *testing.T) *machine {
	m := &machine{t: t, dir: t.TempDir()}
	m.restart()
	return m
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) restart() {
	m.index = NewIndex(filepath.Join(m.dir, "index"))
	m.index.partSize = 400
}

func (m *machine) path(conversation string) string {
	return filepath.Join(m.dir, conversation+".jsonl")
}

func (m *machine) write(conversation string, line agent.Line) {
	raw, _ := json.Marshal(line)
	m.writeRaw(conversation, string(raw)+"\n")
}

func (m *machine) writeRaw(conversation, text string) {
	file, err := os.OpenFile(m.path(conversation), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	m.must(err)
	defer file.Close()
	_, err = file.WriteString(text)
	m.must(err)
}

func (m *machine) say(conversation string, role agent.Role, text string) {
	m.clock++
	m.write(conversation, agent.Line{Dir: fmt.Sprint("/at/", m.clock), Messages: []agent.Message{{Role: role, Text: text, At: time.Unix(1e9+m.clock, 0)}}})
}

func (m *machine) sources() (sources []Source) {
	paths, _ := filepath.Glob(m.path("*"))
	for _, path := range paths {
		sources = append(sources, Source{Transcript: agent.Transcript{Conversation: strings.TrimSuffix(filepath.Base(path), ".jsonl"), Path: path}, Format: &m.format})
	}
	return sources
}

func (m *machine) search(q Query) (last Results) {
	m.format.read.Store(0)
	for results := range m.index.Search(m.t.Context(), m.sources(), q) {
		last = results
	}
	if !last.Done || last.Percent != 100 {
		m.t.Fatalf("it ended with %+v", last)
	}
	return last
}

func snippets(results Results) (all []string) {
	for _, hit := range results.Hits {
		all = append(all, hit.Snippet)
	}
	return all
}

func (m *machine) expect(words string, want ...string) {
	m.t.Helper()
	if results := m.search(Query{Words: words, Limit: 100}); !slices.Equal(snippets(results), want) || results.Warning != "" {
		m.t.Errorf("%q finds %q, want %q; warning %q", words, snippets(results), want, results.Warning)
	}
}

func (m *machine) indexFiles() []string {
	paths, _ := filepath.Glob(filepath.Join(m.index.dir, "*"))
	return paths
}

func TestHitsAreWhatWasSaidNewestFirst(t *testing.T) {
	m := newMachine(t)
	m.say("a", agent.User, "/model orders")
	m.say("a", agent.User, "Move the Orders table")
	m.say("b", agent.Assistant, "The table of `orders` is gone")
	m.say("b", agent.ToolResult, "orders table")
	m.writeRaw("b", "{\"orders table\n")
	m.say("a", agent.Assistant, "It took a long time and some care, but in the end the orders\ntable has moved")
	m.write("b", agent.Line{Name: "Mine"})
	m.write("b", agent.Line{Title: "Its own"})
	m.expect("table ORDERS", "…but in the end the orders table has moved", "The table of orders is gone", "Move the Orders table")
	m.expect(`"orders table" move`, "…but in the end the orders table has moved", "Move the Orders table")
	m.expect("1000") // as in the times beside the index's text
	m.expect("role")

	results := m.search(Query{Words: "orders table", Limit: 5, PerConversation: 1})
	if len(results.Hits) != 2 || results.More {
		t.Fatalf("got %+v", results)
	}
	a, b := results.Hits[0], results.Hits[1]
	if a.About != (About{"/at/1", "Move the Orders table"}) || a.Match != "orders table" || b.About != (About{"/at/3", "Mine"}) || b.Match != "orders" {
		t.Errorf("got %+v", results.Hits)
	}
}

func TestASubagentsTranscriptIsNotSearched(t *testing.T) {
	m := newMachine(t)
	m.write("helper", agent.Line{Aside: true})
	for range 10 { // which takes several parts
		m.say("helper", agent.Assistant, "a pear from the subagent")
	}
	m.say("own", agent.User, "a pear")
	m.expect("pear", "a pear")
}

func TestOnlyWhatHasChangedIsReadAgain(t *testing.T) {
	m := newMachine(t)
	for range 50 {
		m.say("a", agent.User, "apples")
	}
	m.expect("pears")
	m.restart()
	m.expect("pears")
	if read := m.format.read.Load(); read != 0 {
		t.Errorf("%d lines were read again after a restart", read)
	}
	m.say("a", agent.User, "pears")
	m.expect("pears", "pears")
	if read := m.format.read.Load(); read > 4 {
		t.Errorf("%d lines were read for one more", read)
	}
}

func TestTheIndexIsPrivateAndForgetsWhatIsDeleted(t *testing.T) {
	m := newMachine(t)
	m.say("a", agent.User, "secret")
	m.say("b", agent.User, "secret too")
	m.expect("secret", "secret too", "secret")
	for _, path := range append(m.indexFiles(), m.index.dir) {
		if info, _ := os.Stat(path); info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
	}
	m.must(os.Remove(m.path("b")))
	m.expect("secret", "secret")
	if files := m.indexFiles(); len(files) != 1 {
		t.Errorf("after a search, the index has %q", files)
	}
	m.must(os.Remove(m.path("a")))
	m.restart()
	m.must(m.index.Prune(m.sources()))
	if files := m.indexFiles(); len(files) != 0 {
		t.Errorf("the index still has %q", files)
	}
}

func TestASearchWorksWithNowhereToSaveItsIndex(t *testing.T) {
	m := newMachine(t)
	m.say("a", agent.User, "apples")
	m.must(os.WriteFile(m.index.dir, nil, 0o600))
	if results := m.search(Query{Words: "apple"}); len(results.Hits) != 1 || results.Hits[0].Dir != "/at/1" || !strings.Contains(results.Warning, "cannot be saved") {
		t.Errorf("got %+v", results)
	}
}

// gated holds up the lines that have a word.
type gated struct {
	*lines
	open chan struct{}
}

func (g gated) Searchable(line []byte) bool {
	if strings.Contains(string(line), "slow") {
		<-g.open
	}
	return true
}

func TestAFirstSearchShowsTheNewestBeforeItHasReadTheRest(t *testing.T) {
	m := newMachine(t)
	m.say("old", agent.User, "slow apples")
	m.must(os.Chtimes(m.path("old"), time.Unix(1, 0), time.Unix(1, 0)))
	m.say("new", agent.User, "apples")
	sources, gate := m.sources(), gated{&m.format, make(chan struct{})}
	for i := range sources {
		sources[i].Format = gate
	}
	var seen []string
	for results := range m.index.Search(t.Context(), sources, Query{Words: "apples", Limit: 5}) {
		if len(results.Hits) > 0 && seen == nil {
			seen = append(seen, fmt.Sprint(snippets(results), results.Percent))
			close(gate.open)
		} else if results.Done {
			seen = append(seen, fmt.Sprint(snippets(results), results.Percent))
		}
	}
	if want := []string{"[apples] 50", "[apples slow apples] 100"}; !slices.Equal(seen, want) {
		t.Errorf("got %q, want %q", seen, want)
	}
}

func TestASearchFindsWhatReadingEverythingWouldWhateverHappensToTheFiles(outer *testing.T) {
	words := rapid.SampledFrom([]string{"apple", "pear", "quince", "яблоко", "梨"})
	rapid.Check(outer, func(t *rapid.T) {
		m := newMachine(outer)
		type message struct{ conversation, text string }
		var said []message
		remove := func(conversation string) {
			_ = os.Remove(m.path(conversation)) // there may be none
			said = slices.DeleteFunc(said, func(each message) bool { return each.conversation == conversation })
		}
		for range rapid.IntRange(1, 12).Draw(t, "steps") {
			conversation := rapid.SampledFrom([]string{"a", "b"}).Draw(t, "conversation")
			switch step := rapid.SampledFrom([]string{"say", "say", "rewrite", "remove", "restart", "damage"}).Draw(t, "step"); step {
			case "say", "rewrite":
				if step == "rewrite" {
					remove(conversation)
				}
				for _, word := range rapid.SliceOfN(words, 1, 8).Draw(t, "words") {
					said = append(said, message{conversation, fmt.Sprint(word, " ", m.clock)})
					m.say(conversation, agent.User, said[len(said)-1].text)
				}
				m.must(os.Chtimes(m.path(conversation), time.Time{}, time.Unix(m.clock, 0))) // a file system's clock is coarse
			case "remove":
				remove(conversation)
			case "restart":
				m.restart()
			case "damage":
				for _, path := range m.indexFiles() {
					content, _ := os.ReadFile(path)
					m.must(os.WriteFile(path, content[:rapid.IntRange(0, len(content)).Draw(t, "cut")], 0o600))
				}
			}
			word, limit := words.Draw(t, "word"), rapid.IntRange(1, 6).Draw(t, "limit")
			var want []string
			for _, each := range slices.Backward(said) {
				if strings.Contains(each.text, word) {
					want = append(want, each.text)
				}
			}
			results := m.search(Query{Words: strings.ToUpper(word), Limit: limit})
			if !slices.Equal(snippets(results), want[:min(len(want), limit)]) || results.More != (len(want) > limit) {
				t.Fatalf("got %q and more: %v, want the first %d of %q", snippets(results), results.More, limit, want)
			}
		}
	})
}
