package terminal

import (
	"perch/internal/tool/git"
	"perch/ui/changes"
	"perch/ui/diffview"
	"perch/ui/kit"
	"perch/ui/review"
)

// ShowChanges opens the side panel and gives it the keyboard. One that is open already keeps its own choice of since.
func (v *View) ShowChanges(since git.Since) {
	if v.side.changes == nil {
		v.makeChanges()
	}
	if v.side.shown != v.side.changes {
		v.side.changes.SetSince(since)
	}
	v.showSide(v.side.changes)
}

func (v *View) makeChanges() {
	host := v.windows.host
	v.side.changes = changes.New(v.agent.ctx, changes.Config{
		Config: review.Config{
			Config:  diffview.Config{Canvas: v.owner.Canvas(), Clipboard: host.clipboard, Fonts: v.windows, Async: kit.InBackground},
			Machine: host.Machine, Drafts: host.Drafts, Table: v.owner.Table,
		},
		Session: v.id, Retitled: func() { v.place(v.Size()) }, Leave: func() { v.goTo(nil) }, Focused: func() { v.side.preferred = true },
	})
	go v.side.changes.FollowFonts(v.agent.ctx)
}
