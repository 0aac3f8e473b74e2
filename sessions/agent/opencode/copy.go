package opencode

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/agent"
	"perch/sessions/agent/jsonl"
)

// The most bytes that a copy keeps of a prompt or a reply, and of a tool's input or output. They are as much as History shows.
const (
	maxSaid = 1 << 20
	maxTool = 32 << 10
)

// line is one line of a copy. The first has the Dir.
type line struct {
	// ID is that of the part or the message that it copies.
	ID       string          `json:"id,omitempty"`
	Dir      string          `json:"dir,omitempty"`
	Title    string          `json:"title,omitempty"`
	Messages []agent.Message `json:"messages,omitempty"`
	// Tokens is the total so far, with that of subagents.
	Tokens  agent.Tokens `json:"tokens,omitzero"`
	Context int64        `json:"context,omitempty"`
}

// copier keeps a transcript of each conversation that it hears of, since OpenCode has only a database.
// A line that cannot be written is left out, and is tried again at the next launch.
type copier struct {
	folder string
	mask   func(string) string
	// copies has a subagent's session under the copy of its parent.
	copies map[string]*transcript
}

type transcript struct {
	session, title string
	copied         map[string]bool
	tokens         agent.Tokens
	context        int64
	// at is the time of the last message, as a prompt has none of its own.
	at time.Time
}

func newCopier(folder string, mask func(string) string) *copier {
	return &copier{folder: folder, mask: mask, copies: map[string]*transcript{}}
}

func (c *copier) path(session string) string { return copyPath(c.folder, session) }

func (c *copier) take(e event) {
	p := e.Properties
	switch e.Type {
	case "session.created", "session.updated":
		c.noteSession(p.Info)
	case "session.deleted": // which an earlier launch may have copied
		_ = os.Remove(c.path(p.SessionID))
		delete(c.copies, p.SessionID)
	}
	t := c.copies[p.SessionID]
	if t == nil {
		return
	}
	own := t.session == p.SessionID
	switch {
	case e.Type == "message.updated" && own:
		t.at = timeOf(p.Info.Time.Created)
		if failure := p.Info.Error; failure.interrupted() {
			c.write(t, line{ID: p.Info.ID, Messages: []agent.Message{{Role: agent.Notice, At: t.at, Text: "Interrupted"}}})
		} else if failure.Name != "" {
			c.write(t, line{ID: p.Info.ID, Messages: []agent.Message{{Role: agent.Notice, At: t.at, Text: c.clip(failure.text(), maxTool), Failed: true}}})
		}
	case e.Type != "message.part.updated", t.copied[p.Part.ID]:
	case p.Part.Type == "step-finish":
		t.tokens = t.tokens.Plus(p.Part.tokens())
		if own {
			t.context = p.Part.tokens().Total()
		}
		c.write(t, line{ID: p.Part.ID, Tokens: t.tokens, Context: t.context})
	case own:
		if messages := c.messagesIn(p.Part, t.at); messages != nil {
			c.write(t, line{ID: p.Part.ID, Messages: messages})
		}
	}
}

func (c *copier) noteSession(i info) {
	if i.ParentID != "" {
		c.copies[i.ID] = c.copies[i.ParentID]
		return
	}
	if c.copies[i.ID] == nil {
		c.copies[i.ID] = c.open(i)
	}
	if t := c.copies[i.ID]; i.title() != t.title {
		t.title = i.title()
		c.write(t, line{Title: c.mask(t.title)})
	}
}

// open reads what earlier launches have copied.
func (c *copier) open(i info) *transcript {
	t := &transcript{session: i.ID, copied: map[string]bool{}}
	end, err := jsonl.ScanFile(c.path(i.ID), func(text []byte) bool {
		l := decode(text)
		t.copied[l.ID], t.title = true, cmp.Or(l.Title, t.title)
		if l.Tokens.Total() > 0 {
			t.tokens, t.context = l.Tokens, l.Context
		}
		return true
	})
	if err == nil {
		_ = os.Truncate(c.path(i.ID), end) // a crash may have left half a line
	}
	if end == 0 && os.MkdirAll(c.folder, 0o700) == nil {
		c.write(t, line{Dir: i.Directory})
	}
	return t
}

func (c *copier) messagesIn(p part, at time.Time) []agent.Message {
	switch state := p.State; {
	case p.isPrompt():
		return []agent.Message{{Role: agent.User, At: at, Text: c.clip(p.Text, maxSaid)}}
	case p.isReply():
		return []agent.Message{{Role: agent.Assistant, At: timeOf(p.Time.End), Text: c.clip(p.Text, maxSaid)}}
	case p.toolEnded():
		const maxSummary = 200
		return []agent.Message{{
			Role: agent.ToolCall, At: timeOf(state.Time.Start), Call: p.CallID, Tool: p.Tool,
			Summary: c.mask(plain.Line(state.Input.summary(), maxSummary)), Text: c.clip(state.Input.String(), maxTool),
		}, {
			Role: agent.ToolResult, At: timeOf(state.Time.End), Call: p.CallID, Failed: state.Error != "", Text: c.clip(state.Output+state.Error, maxTool),
		}}
	}
	return nil
}

func (c *copier) clip(text string, limit int) string {
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return c.mask(text)
}

func (c *copier) write(t *transcript, l line) {
	if l.ID != "" && t.copied[l.ID] {
		return
	}
	t.copied[l.ID] = true
	file, err := os.OpenFile(c.path(t.session), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	_ = json.NewEncoder(file).Encode(l)
}

// copyPath is empty for an id that is not OpenCode's, as that could name another file.
func copyPath(folder, session string) string {
	if !strings.HasPrefix(session, "ses_") || filepath.Base(session) != session {
		return ""
	}
	return filepath.Join(folder, session+".jsonl")
}

func decode(text []byte) (l line) {
	if json.Unmarshal(text, &l) != nil {
		return line{}
	}
	return l
}
