package machine

import (
	"encoding/json"
	"strings"
	"time"
)

// transcriptLag is how long a turn may have gone on with no line to show for it.
const transcriptLag = 1500 * time.Millisecond

// Mark is a line of the transcript that opens a turn, carries it on, or closes it. While
// subagents work, Claude's reports say "busy" whatever the main thread does, and hooks
// miss interruptions and some turns' starts. Then the transcript is the only source.
type Mark struct {
	Open bool
	At   time.Time
}

// MarkOf reads one line of a transcript. Most lines say nothing of turns.
func MarkOf(line []byte) (mark Mark, ok bool) {
	var l struct {
		Type, Subtype                         string
		IsMeta, IsSidechain, IsCompactSummary bool
		Timestamp                             time.Time
		Message                               struct {
			Content    json.RawMessage
			StopReason string `json:"stop_reason"`
		}
	}
	if json.Unmarshal(line, &l) != nil || l.IsSidechain || l.IsCompactSummary {
		return Mark{}, false
	}
	mark.At = l.Timestamp
	switch text := opening(l.Message.Content); {
	case l.Type == "system":
		return mark, l.Subtype == "turn_duration"
	case l.Type == "assistant":
		mark.Open = true
		return mark, l.Message.StopReason == "tool_use"
	case l.Type != "user":
		return Mark{}, false
	case strings.HasPrefix(text, "[Request interrupted"):
		return mark, true
	case l.IsMeta:
		mark.Open = true
		return mark, strings.HasPrefix(text, "Stop hook feedback")
	default:
		mark.Open = true
		return mark, !strings.HasPrefix(text, "<local-command") && !strings.HasPrefix(text, "<command-name>") && !strings.HasPrefix(text, "<bash-stdout>")
	}
}

// opening returns the first text of a message, whose content is a string or a list of blocks.
func opening(content json.RawMessage) (text string) {
	var blocks []struct{ Text string }
	if json.Unmarshal(content, &text) != nil && json.Unmarshal(content, &blocks) == nil && len(blocks) > 0 {
		return blocks[0].Text
	}
	return text
}

// NeedsTranscript returns the transcript's path for as long as the status depends on it.
func (m *Machine) NeedsTranscript() (transcript string, needed bool) {
	awaitsFailure := m.thread.markReadAt.Before(m.limit.readUntil)
	return m.thread.transcript, !m.ended && m.thread.transcript != "" && (m.agentsHideTurn() || awaitsFailure)
}

func (m *Machine) agentsHideTurn() bool {
	return m.activity.background().agents && m.reported() != reportsRest
}

// Transcript takes the last Mark and Failure, as read just now.
func (m *Machine) Transcript(mark Mark, failure Failure, now time.Time) {
	m.apply(now, func() {
		m.failureRead(failure)
		t := &m.thread
		t.mark, t.markReadAt = mark, now
		if mark.Open && !t.inTurn && mark.At.After(t.endedAt) && m.agentsHideTurn() {
			t.inTurn, t.heardAt, t.unanswered, t.line = true, now, true, ""
			m.setOutcome("", "")
			m.box.taken(now)
		}
	})
}

// transcriptLive reports whether the transcript is being read, and has had something to say.
func (t *thread) transcriptLive(now time.Time) bool {
	return !t.mark.At.IsZero() && now.Sub(t.markReadAt) < transcriptLag
}

// closedByTranscript reports whether the turn that the hooks left open is over, or never began.
func (t *thread) closedByTranscript() bool {
	return !t.mark.At.IsZero() && !t.mark.Open && (t.mark.At.After(t.heardAt) || t.markReadAt.Sub(t.heardAt) >= transcriptLag)
}
