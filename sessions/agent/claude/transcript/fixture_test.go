package transcript

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/sessions/agent"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// reply is one content block of a message, laid out as Claude Code writes it.
func reply(id, text string, used agent.Tokens) string {
	return fmt.Sprintf(`{"parentUuid":null,"isSidechain":false,"message":{"id":%q,"type":"message","role":"assistant","model":"claude-opus-5",`+
		`"content":[{"type":"text","text":%s}],"usage":{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,`+
		`"output_tokens_details":{"thinking_tokens":0},"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"service_tier":"standard",`+
		`"cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":0},"inference_geo":"","iterations":[],"speed":"standard"},`+
		`"stop_reason":"end_turn","stop_details":null},"type":"assistant","uuid":"9f6435a6-3f84-41fc-b8ec-20da83d54fae","timestamp":"2027-01-02T08:00:00.000Z",`+
		`"userType":"external","entrypoint":"cli","cwd":"/home/pat/orchard","sessionId":"11b73160-b39c-4336-ae09-4ebdaa617ea7","version":"2.1.242","gitBranch":"main"}`+"\n",
		id, quote(text), used.Input, used.CacheWrite, used.CacheRead, used.Output)
}

func input(id string, tokens int64) string { return reply(id, "Yes.", agent.Tokens{Input: tokens}) }

func prompt(text string) string {
	return `{"isSidechain":false,"type":"user","message":{"role":"user","content":` + quote(text) + "}}\n"
}

func sidechain(line string) string {
	return strings.Replace(line, `"isSidechain":false`, `"isSidechain":true`, 1)
}

func write(t testing.TB, path string, lines ...string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(t, err)
	defer file.Close()
	_, err = file.WriteString(strings.Join(lines, ""))
	must(t, err)
}

// project is a folder of transcripts, and a Meter on it.
type project struct {
	t     testing.TB
	dir   string
	meter *Meter
}

func newProject(t testing.TB) *project {
	p := &project{t: t, dir: t.TempDir()}
	p.meter = NewMeter(p.locate)
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name+extension) }

func (p *project) locate(id string) (string, bool) {
	_, err := os.Stat(p.path(id))
	return p.path(id), err == nil
}

func (p *project) add(name string, lines ...string) { write(p.t, p.path(name), lines...) }

func (p *project) read(conversations ...string) agent.Usage {
	p.t.Helper()
	usage, err := p.meter.Read(conversations)
	must(p.t, err)
	return usage
}

func (p *project) expect(total, context int64, conversations ...string) {
	p.t.Helper()
	if got := p.read(conversations...); got.Tokens.Total() != total || got.Context != context {
		p.t.Fatalf("got %+v, want %d tokens and %d in context", got, total, context)
	}
}
