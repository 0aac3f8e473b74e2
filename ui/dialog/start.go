package dialog

import (
	"strings"

	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/present"
)

// Starter starts a session and returns at once. It calls done later on the UI thread, even if it is cancelled.
type Starter func(start service.Start, done func(error)) (cancel func())

// newBranch is the branch to make a worktree for, if the user wants one.
func (p *pickerWindow) newBranch() string {
	if p.resuming != nil {
		return ""
	}
	return strings.TrimSpace(p.branch.Text)
}

// foretell says what Enter would do.
func (p *pickerWindow) foretell() {
	target := p.target()
	place := present.Folder(target.dir, p.folders.home)
	switch {
	case p.cancel != nil: // the progress stays
	case target.dir == "":
		p.say(p.listing.trouble, kit.Failed)
	case target.conversation != "":
		p.say("Pick up “"+target.name+"”", kit.Ink)
	case p.browsing:
		p.say("Choose "+place, kit.Ink)
	case p.newBranch() != "":
		p.say("Start on the branch “"+p.newBranch()+"”, in a worktree beside "+place, kit.Ink)
	default:
		p.say("Start in "+place, kit.Ink)
	}
}

func (p *pickerWindow) say(text string, ink kit.Token) {
	p.verdict.set(text, ink)
	p.content.Layout.Layout(nil, p.content.Size())
	p.verdict.panel.Refresh()
}

// start keeps the window open until the session is there, so that a failure loses nothing that was typed.
func (p *pickerWindow) start(c choice) {
	if c.dir == "" || p.picker.open != p || p.cancel != nil {
		return
	}
	start := service.Start{
		Spec:      sessions.Spec{Dir: c.dir, Conversation: c.conversation},
		Workspace: string(c.workspace), Worktree: worktree.Request{Branch: p.newBranch()},
	}
	if start.Worktree.Branch != "" {
		p.say("Fetching, and making a worktree for “"+start.Worktree.Branch+"”… Esc cancels.", kit.Muted)
	}
	p.cancel = p.starter(start, func(err error) {
		switch p.cancel = nil; {
		case p.picker.open != p:
		case err != nil:
			p.say("Not started: "+err.Error(), kit.Failed)
		default:
			p.window.Close()
		}
	})
}
