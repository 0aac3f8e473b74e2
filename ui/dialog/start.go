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

// showPreview says what Enter would do.
func (p *pickerWindow) showPreview() {
	target := p.target()
	place := present.Folder(target.dir, p.folders.home)
	switch {
	case p.cancel != nil: // the progress stays
	case target.dir == "":
		p.setStatus(p.listing.emptyReason, kit.Failed)
	case target.conversation != "":
		p.setStatus("Resume “"+target.name+"”", kit.Ink)
	case p.browsing:
		p.setStatus("Choose "+place, kit.Ink)
	case p.newBranch() != "":
		p.setStatus("Start on the branch “"+p.newBranch()+"”, in a worktree beside "+place, kit.Ink)
	default:
		p.setStatus("Start in "+place, kit.Ink)
	}
}

func (p *pickerWindow) setStatus(text string, ink kit.Token) {
	p.status.set(text, ink)
	p.content.Layout.Layout(nil, p.content.Size())
	p.status.panel.Refresh()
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
		p.setStatus("Fetching, and making a worktree for “"+start.Worktree.Branch+"”… Esc cancels.", kit.Muted)
	}
	p.cancel = p.starter(start, func(err error) {
		p.cancel = nil
		switch {
		case p.picker.open != p:
		case err != nil:
			p.setStatus("Not started: "+err.Error(), kit.Failed)
		default:
			p.window.Close()
		}
	})
}
