package pulls

import (
	"context"
	"fmt"
	"strings"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/github"
	"perch/internal/service"
	"perch/sessions/agent"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

// feedback is what has been read of a selection's failing checks and unresolved comments.
type feedback struct {
	github.Feedback
	text string
	err  error
	// Logs are large, so they are not asked for until their tab is shown.
	asked, read bool
	// sending says that Fix is under way, and sent what came of it.
	sending bool
	sent    string
}

// readFeedback asks GitHub if the tab is on view and its content is not current.
func (p *pane) readFeedback() {
	s, id := p.selected, p.screen.workspace
	if p.tab != feedbackTab || s.feedback.asked || s.detail == nil && s.detailErr == nil { // the detail waits for a held arrow key to stop
		return
	}
	s.feedback.asked, s.feedback.err = true, nil
	p.runAsync(func(ctx context.Context) func() {
		found, err := api.PullFeedback.Call(ctx, p.screen.Machine, service.PullVersion{Workspace: id, Pull: s.shown})
		text := feedbackText(found)
		return func() {
			if s.feedback.err = err; err == nil {
				s.feedback.Feedback, s.feedback.text, s.feedback.read = found, text, true
			}
		}
	})
}

// feedbackText writes feedback as Markdown, in which nobody's text can pass for a heading or for another's.
func feedbackText(f github.Feedback) string {
	var blocks []string
	literal := func(line string) {
		var escaped strings.Builder
		for _, r := range line {
			if strings.ContainsRune("\\`*_[]<>#&~|!", r) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
		blocks = append(blocks, escaped.String())
	}
	heading := func(line string) {
		literal(line)
		blocks[len(blocks)-1] = "### " + blocks[len(blocks)-1]
	}
	prefixed := func(prefix, text string) {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
		blocks = append(blocks, prefix+strings.ReplaceAll(text, "\n", "\n"+prefix))
	}
	for _, sentence := range f.Missing {
		literal(sentence)
	}
	for _, check := range f.Checks {
		heading(plain.Join(check.Name, check.Outcome))
		prefixed("    ", check.Log)
		literal(check.NoLog)
		if strings.HasPrefix(check.URL, "https://") && !strings.ContainsAny(check.URL, " <>") {
			blocks = append(blocks, "<"+check.URL+">")
		}
	}
	for _, thread := range f.Threads {
		heading(thread.Title())
		for _, comment := range thread.Comments {
			literal(comment.Author + " wrote:")
			prefixed("> ", comment.Body)
		}
		literal(thread.Omission())
	}
	return strings.Join(blocks, "\n\n")
}

// explainFeedback reports whether the empty state stands in for the feedback.
func (p *pane) explainFeedback() bool {
	switch f := p.selected.feedback; {
	case f.err != nil:
		p.emptyState.Set(glyph.Warning, "The checks and comments cannot be read", present.ErrorAdvice(github.AsError(f.err)),
			kit.Command{Label: "Try again", Run: p.retry}, kit.Command{Label: "Open on GitHub", Run: p.openOnGitHub})
	case !f.read:
		p.emptyState.Set(glyph.None, "", "Reading the checks and comments…")
	case f.text == "":
		p.emptyState.Set(glyph.None, "", "No check has failed, and no review comment is unresolved.")
	default:
		return false
	}
	return true
}

// canFix reports whether there is feedback on view, and a session to send it to.
func (p *pane) canFix(hasSession bool) bool {
	s := p.selected
	return hasSession && p.tab == feedbackTab && !s.feedback.Empty() && !s.feedback.sending && s.feedback.sent == "" && !s.outdated() && !s.ended()
}

// sendFix goes on even if the user turns to another pull request.
func (p *pane) sendFix() {
	s, screen := p.selected, p.screen
	if s.feedback.sending {
		return
	}
	s.feedback.sending = true
	pull := service.Numbered{Workspace: screen.workspace, Number: s.shown.Number}
	screen.Async(func() func() {
		fix, err := api.FixPull.Call(screen.ctx, screen.Machine, pull)
		return func() {
			switch s.feedback.sending = false; {
			case err != nil:
				screen.showError(fmt.Sprintf("Nothing was sent to the session of #%d", pull.Number), err.Error())
			case fix.Delivery.Outcome == agent.Waiting:
				s.feedback.sent = "The checks and comments are queued for its session."
			default:
				s.feedback.sent = "The checks and comments have been sent to its session."
			}
			screen.draw()
		}
	})
	screen.draw()
}
