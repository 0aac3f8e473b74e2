package search

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"perch/internal/base/match"
	"perch/internal/base/plain"
	"perch/sessions/agent"
	"perch/sessions/history"
)

// The length of a snippet, and the most of it that comes before the match, in characters.
const snippetLength, snippetLead = 160, 24

// Hit is a prompt or a reply that has the words.
type Hit struct {
	Kind         agent.Kind       `json:"agent"`
	Conversation string           `json:"conversation"`
	Transcript   string           `json:"transcript"`
	Position     history.Position `json:"position"`
	// Session is the open one that has the conversation, if any. It is for the caller to fill in.
	Session string `json:"session,omitempty"`
	About
	At   time.Time  `json:"at"`
	Role agent.Role `json:"role"`
	// Snippet is one printable line of the message. Match is the whole query as the message has it, or else its longest word.
	Snippet string `json:"snippet"`
	Match   string `json:"match"`
}

// About describes a conversation.
type About struct {
	// Dir is the folder that it began in.
	Dir string `json:"dir"`
	// Title is one printable line: the user's name for it, else the agent's, else its first prompt.
	Title string `json:"title"`
}

// read returns the candidates that their transcripts bear out.
func (r *run) read(candidates []candidate) (hits []Hit) {
	described := map[*transcript]About{}
	for _, c := range candidates {
		hit, known := r.hits[c]
		if !known {
			hit = r.readHit(c)
			r.hits[c] = hit
		}
		if hit == nil {
			continue
		}
		hit.About, known = described[c.transcript]
		if !known {
			hit.About = r.index.describe(c.transcript)
			described[c.transcript] = hit.About
		}
		hits = append(hits, *hit)
	}
	return hits
}

func (r *run) readHit(c candidate) *Hit {
	t := c.transcript
	file, err := history.Open(t.Format, t.Path)
	if err != nil {
		return nil
	}
	defer file.Close()
	page, _ := file.Read(c.position.Offset, c.position.Offset+1) // with an error, it is empty
	if c.position.Index >= len(page.Entries) {
		return nil
	}
	message := page.Entries[c.position.Index].Message
	if !message.Said() || !hasAll(match.AppendFolded(nil, message.Text), r.terms) {
		return nil
	}
	spans := r.terms[0].In(message.Text)
	if len(r.terms) > 1 {
		spans = append(match.Phrase(r.query.Words).In(message.Text), spans...)
	}
	return &Hit{
		Kind: t.Kind, Conversation: t.Conversation, Transcript: t.Path, Position: c.position, At: t.timeOf(message), Role: message.Role,
		Snippet: snippet(message.Text, spans[0].From), Match: plain.Line(message.Text[spans[0].From:spans[0].To], snippetLength),
	}
}

// snippet starts a few words before an offset.
func snippet(text string, at int) string {
	from := at
	for range snippetLead {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	lead := ""
	if from > 0 {
		lead, from = "…", from+strings.IndexAny(text[from:at], " \n")+1
	}
	to := min(len(text), at+2*utf8.UTFMax*snippetLength)
	return plain.Line(lead+strings.NewReplacer("**", "", "`", "").Replace(strings.ToValidUTF8(text[from:to], "")), snippetLength)
}

// describe goes by the first part, and by those of the others that are built.
func (x *Index) describe(t *transcript) About {
	var all part
	for number := range t.parts {
		p := x.current(t, number)
		if p == nil && all.Dir == "" {
			p, _, _ = x.update(t, number) // the search reports the error when it gets there
		}
		if p != nil {
			all.Dir, all.Prompt = cmp.Or(all.Dir, p.Dir), cmp.Or(all.Prompt, p.Prompt)
			all.Name, all.Title = cmp.Or(p.Name, all.Name), cmp.Or(p.Title, all.Title)
		}
	}
	return About{Dir: all.Dir, Title: cmp.Or(all.Name, all.Title, all.Prompt, "Untitled")}
}
