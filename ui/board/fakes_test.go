package board

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"

	"fyne.io/fyne/v2"

	"perch/internal/feature/board"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/ui/dialog"
	"perch/ui/kit"
	"perch/ui/popup"
)

func (r *rig) Canvas() fyne.Canvas                      { return r.window.Canvas() }
func (r *rig) Table() kit.Commands                      { return r.tab.Commands() }
func (r *rig) TakeKeyboard()                            { r.Canvas().Unfocus() }
func (r *rig) Menu(items []popup.Item, _ fyne.Position) { r.menu = items }
func (r *rig) Update()                                  { r.tab.ShowWorkspace(r.chosen) }

func (r *rig) SwitchTo(id workspace.ID) {
	r.chosen = id
	r.Update()
}

func (r *rig) WatchBoard(ctx context.Context, id workspace.ID) iter.Seq[board.Snapshot] {
	r.watchers.Add(1)
	context.AfterFunc(ctx, func() { r.watchers.Add(-1) })
	return board.Watch(ctx, func() (board.Board, error) { return r.board(id), nil }, &r.written)
}

func (r *rig) note(words ...any) { r.did = append(r.did, fmt.Sprint(words...)) }

// change is made at the next settle, unless it is refused.
func (r *rig) change(write func() error, done func(error)) {
	r.queue <- func() {
		err := r.refusal
		if err == nil {
			err = write()
		}
		r.written.Set(struct{}{})
		done(err)
	}
}

func (r *rig) Ask(q dialog.Question)                        { r.asked = q }
func (r *rig) AddWorkspace()                                { r.note("add workspace") }
func (r *rig) BrowseFolders(workspace.ID, func(dir string)) { r.note("browse") }
func (r *rig) OpenBoardFile(_ workspace.ID, path string)    { r.note("open ", filepath.Base(path)) }
func (r *rig) OpenWebLink(url string)                       { r.note("open ", url) }

func (r *rig) ReadLayout(id workspace.ID, got func(board.Layout, error)) { got(r.board(id).Layout()) }
func (r *rig) ReadBoard(id workspace.ID, got func(board.Snapshot))       { got(r.board(id).Read()) }
func (r *rig) RemoveCard(id workspace.ID, card board.ID)                 { r.must(r.board(id).Remove(card)) }

func (r *rig) AddCard(id workspace.ID, draft board.Draft, done func(board.Card, error)) {
	var c board.Card
	r.change(func() (err error) { c, err = r.board(id).Add(draft); return err }, func(err error) { done(c, err) })
}

func (r *rig) EditCard(id workspace.ID, card board.ID, edit board.Edit, done func(board.Card, error)) {
	var c board.Card
	r.change(func() (err error) { c, err = r.board(id).Edit(card, edit); return err }, func(err error) { done(c, err) })
}

func (r *rig) MoveCard(id workspace.ID, card board.ID, step string, done func(bool)) {
	r.EditCard(id, card, board.Edit{Step: &step}, func(_ board.Card, err error) { done(err == nil) })
}

func (r *rig) StartCard(start service.CardStart, done func()) {
	r.note("play ", start.Card, when(start.Worktree, " in a worktree"))
	r.queue <- done
}

func (r *rig) ReshapeBoard(id workspace.ID, change board.LayoutChange, done func(error)) {
	r.change(func() error { return r.board(id).ChangeLayout(change) }, done)
}

func (r *rig) SetBoardFolder(id workspace.ID, folder string, bring bool, done func(error)) {
	r.change(func() error {
		_, err := r.store.SetLocation(string(id), r.dirOf(id), board.Location{Folder: folder}, bring)
		return err
	}, done)
}

func (r *rig) SetBoardSource(id workspace.ID, source board.Source) {
	_, err := r.store.SetLocation(string(id), r.dirOf(id), board.Location{Source: source}, false)
	r.must(err)
}

func (r *rig) QuickIssue(id workspace.ID, title string, done func(error)) {
	r.note("issue in ", id, ": ", title)
	done(nil)
}
