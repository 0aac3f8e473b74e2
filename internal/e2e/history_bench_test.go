//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"perch/internal/api"
	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/search"
)

var transcriptsMB = flag.Int("transcripts-mb", 2000, "how many megabytes of transcripts BenchmarkSearch writes")

// rareWord is said in one prompt in two thousand, and nowhere else.
const rareWord = "marmalade"

// scribe writes transcripts like Claude Code's. Their prose is this project's words, as often as it has them, and the tools print its code.
type scribe struct {
	random *rand.Rand
	code   string
	words  []string
	clock  time.Time
	// said counts the bytes of prompts and replies.
	said, prompts int
}

func newScribe(b *testing.B) *scribe {
	var code strings.Builder
	await.Must(b, filepath.WalkDir(filepath.Dir(rig.Tools()), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case err == nil && (strings.HasSuffix(path, ".go") || strings.HasSuffix(path, ".md")) && !strings.HasPrefix(entry.Name(), "history"):
			content, err := os.ReadFile(path)
			code.WriteString(strings.ReplaceAll(string(content), rareWord, ""))
			return err
		}
		return err
	}))
	return &scribe{
		random: rand.New(rand.NewPCG(1, 2)), code: code.String(), words: regexp.MustCompile(`\pL+`).FindAllString(code.String(), -1),
		clock: time.Now().AddDate(0, -1, 0),
	}
}

func (s *scribe) prose(words int) string {
	var text strings.Builder
	for i := range 1 + s.random.IntN(2*words) {
		text.WriteString(s.words[s.random.IntN(len(s.words))] + []string{" ", ".\n\n"}[(i%40)/39])
	}
	s.said += text.Len()
	return text.String()
}

func (s *scribe) excerpt(size int) string {
	from := s.random.IntN(len(s.code) - 2*size)
	return s.code[from : from+s.random.IntN(2*size)]
}

// write appends turns, each a prompt, six steps with a tool, and a reply. It returns their size.
func (s *scribe) write(b *testing.B, path string, size int) (written int) {
	await.Must(b, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	await.Must(b, err)
	out := bufio.NewWriter(file)
	quote := func(text string) string { quoted, _ := json.Marshal(text); return string(quoted) }
	line := func(role, content, more string) {
		s.clock = s.clock.Add(time.Second)
		n, _ := fmt.Fprintf(out, `{"parentUuid":"%032x","isSidechain":false,"message":{"role":%q,"content":%s,"usage":{"input_tokens":3,"output_tokens":200}},`+
			`"type":%[2]q,"uuid":"%032[4]x","timestamp":%q,"userType":"external","entrypoint":"cli","cwd":"/home/pat/orchard","version":"2.1.358","gitBranch":"main"%s}`+"\n",
			s.random.Uint64(), role, content, s.random.Uint64(), s.clock.UTC().Format("2006-01-02T15:04:05.000Z"), more)
		written += n
	}
	for written < size {
		prompt := s.prose(40)
		if s.prompts++; s.prompts%2000 == 1000 {
			prompt += rareWord
		}
		line("user", quote(prompt), "")
		for range 6 {
			id, output := s.random.Uint64(), quote(s.excerpt(3000))
			line("assistant", `[{"type":"text","text":`+quote(s.prose(25))+`}]`, "")
			line("assistant", fmt.Sprintf(`[{"type":"tool_use","id":"%x","name":"Bash","input":{"command":%s}}]`, id, quote(s.excerpt(200))), "")
			line("user", fmt.Sprintf(`[{"tool_use_id":"%x","type":"tool_result","content":%s}]`, id, output), `,"toolUseResult":{"stdout":`+output+`}`)
		}
		line("assistant", `[{"type":"text","text":`+quote(s.prose(250))+`}]`, "")
	}
	await.Must(b, out.Flush())
	await.Must(b, file.Close())
	await.Must(b, os.Chtimes(path, s.clock, s.clock))
	return written
}

func folderSize(dir string) (size int64) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}

// BenchmarkSearch times the call that the palette makes, the command, and ripgrep, in turns. The files are in the system's cache.
func BenchmarkSearch(b *testing.B) {
	r, s := rig.Start(b, headless()), newScribe(b)
	projects, files := filepath.Join(r.Home, ".claude", "projects"), 0
	for left := *transcriptsMB * 1e6; left > 0; files++ {
		size := int(min(math.Exp(13+1.5*s.random.NormFloat64()), 100e6, float64(left))) // half are under 450 kB, and a few have tens of MB
		left -= s.write(b, filepath.Join(projects, fmt.Sprint("project-", files%40), fmt.Sprintf("%08x-0000-4000-8000-000000000000.jsonl", files)), size)
	}
	client := api.OnSocket(persist.HomeAt(r.PerchHome()))
	// ask returns the times to the first hit and to the end.
	ask := func(words string) (first, last time.Duration, hits int) {
		began, results := time.Now(), search.Results{}
		for results = range api.Search.Watch(b.Context(), client, search.Query{Words: words, Limit: 50, PerConversation: 3}) {
			if first == 0 && len(results.Hits) > 0 {
				first = time.Since(began)
			}
		}
		if !results.Done || results.Warning != "" {
			b.Fatalf("the search ended with %+v", results)
		}
		return first, time.Since(began), len(results.Hits)
	}
	first, last, _ := ask("keeper")
	fmt.Printf("%d MB in %d transcripts, %.1f%% of it prompts and replies. The index takes %d MB.\n", *transcriptsMB, files,
		float64(s.said)/1e4/float64(*transcriptsMB), folderSize(filepath.Join(r.PerchHome(), "search"))/1e6)
	fmt.Printf("The first search has hits after %d ms, and ends after %d ms.\n", first.Milliseconds(), last.Milliseconds())
	r.Quit()
	r.Launch()
	first, last, _ = ask("keeper")
	fmt.Printf("The first after a restart has hits after %d ms, and ends after %d ms.\n", first.Milliseconds(), last.Milliseconds())

	fmt.Println("| Repeat search, median ms | Hits | Palette's call | `perch search` | `rg -icF` | ripgrep / call | ripgrep / command |\n|---|---|---|---|---|---|---|")
	for _, words := range []string{rareWord, "keeper", "interchangeable", "заказов", "qzx"} {
		var call, command, ripgrep timings
		hits := 0
		for range 9 {
			call.measure(b, func() { _, _, hits = ask(words) }, atOnce)
			command.measure(b, func() { r.Perch("search", words) }, atOnce)
			ripgrep.measure(b, func() {
				cmd := r.Command(b.Context(), "rg", "--ignore-case", "--count", "--fixed-strings", words, projects)
				if _, err := cmd.Output(); !slices.Contains([]int{0, 1}, cmd.ProcessState.ExitCode()) { // 1 is for no match
					b.Fatal("ripgrep: ", err)
				}
			}, atOnce)
		}
		fmt.Printf("| %s | %d | %v | %v | %v | %.1f | %.1f |\n", words, hits, call, command, ripgrep,
			ripgrep.percentile(50)/call.percentile(50), ripgrep.percentile(50)/command.percentile(50))
	}
	finishOnce(b)
}

// BenchmarkHistoryOf100MB opens a sleeping session's History, which reads its transcript afresh each time.
func BenchmarkHistoryOf100MB(b *testing.B) {
	r := rig.Start(b, fullDesktop())
	s := r.Claude("orchard")
	window := openTerminal(b, r, s, claudeOrange)
	r.API.On(harvest, mockapi.Say(harvested))
	s.Submit(harvest)
	s.AwaitText(harvested)
	info := s.Await(rig.Finished, rig.Idle)
	r.Perch("sleep", s.ID)
	paths, _ := filepath.Glob(filepath.Join(r.Home, ".claude", "projects", "*", info.Conversation+".jsonl"))
	newScribe(b).write(b, paths[0], 100e6)
	r.Sh(r.Home, `printf '%s\n' '{"type":"user","message":{"content":"The last prompt"}}' >>'`+paths[0]+`'`)

	client := api.OnSocket(persist.HomeAt(r.PerchHome()))
	b.Run("the call", func(b *testing.B) {
		var ts timings
		for b.Loop() {
			ts.measure(b, func() {
				page, err := api.ReadHistory.Call(b.Context(), client, service.HistoryQuery{
					ConversationRef: service.ConversationRef{Session: sessions.ID(s.ID)}, Side: service.Before, Offset: service.HistoryEnd,
				})
				if err != nil || page.Entries[len(page.Entries)-1].Text != "The last prompt" {
					b.Fatal("the page does not end the transcript: ", err)
				}
			}, atOnce)
		}
		ts.report(b)
	})
	b.Run("from the key to the last message", func(b *testing.B) {
		toggle := newHand(b, r).key("ctrl+shift+h")
		const promptBox shade = 0x20252C
		at := window.Bounds().Max.Sub(image.Pt(100, 90)) // in the last prompt's box
		shown := func() bool { return desktop.Alike(r.Desktop.Pixel(at), promptBox.rgba()) }
		var ts timings
		for b.Loop() {
			outOfStep()
			ts.measure(b, toggle, shown)
			toggle()
			await.Until(b, "the panel to close", func() bool { return !shown() })
		}
		ts.report(b)
	})
}
