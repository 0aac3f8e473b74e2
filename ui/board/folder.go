package board

import (
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/base/environ"
	"perch/internal/base/qualified"
	"perch/internal/feature/board"
	"perch/internal/feature/machine"
	"perch/internal/feature/workspace"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

// editFolder opens the form that changes where a board's cards are kept.
func (d *Shared) editFolder(id workspace.ID, now *searchIndex) {
	f := d.forms.New(d.App, "folder "+string(id), "The cards’ folder")
	if f == nil {
		return
	}
	folder := f.NewField(d.place(id).Folder, filepath.Join(".perch", "tasks"))
	browse := kit.NewButton("Browse…", func() {
		d.Commands.BrowseFolders(id, func(dir string) {
			if !f.Closed() {
				folder.Replace(dir)
				native.Raise(f.Window)
			}
		})
	})
	f.Bind(fyne.KeyO, browse.OnClick)
	f.Add("Folder", form.RowHeight, form.Cell{Object: folder}, form.Cell{Object: browse, Width: browse.MinSize().Width})
	bring := func() bool { return false }
	if n := len(now.Cards); n > 0 || !now.Layout.Equal(board.DefaultLayout()) {
		choice := f.Choice("What is there", []string{"Bring " + present.Plural(n, "card") + " along, with the steps and kinds", "Leave it all in the old folder"}, 0)
		bring = func() bool { return choice.Chosen() == 0 }
	}
	f.ErrorPrefix = "Not changed"
	f.Submit = func(done func(error)) {
		f.SetMessage("Changing…", kit.Muted)
		d.Commands.SetBoardFolder(id, environ.ExpandHome(filepath.FromSlash(strings.TrimSpace(folder.Text)), d.homeOf(id)), bring(), done)
	}
	f.Show("Change", "Enter changes · Tab next field · "+kit.ChordLabel(fyne.KeyO)+" browses")
	f.SetMessage("In a folder of your own, only notes with a card’s fields are cards. A path that is not absolute starts at the workspace. Now: "+present.Folder(now.Dir, d.Home), kit.Muted)
}

// homeOf returns the user's folder on a workspace's machine.
func (d *Shared) homeOf(id workspace.ID) string {
	if other, err := machine.Find(d.Machine.Machines.Get(), qualified.Machine(id)); err == nil {
		return other.Home
	}
	return d.Home
}
