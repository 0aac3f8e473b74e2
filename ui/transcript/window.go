package transcript

import (
	"context"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/service"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/palette"
	"perch/ui/present"
)

// Window shows a conversation that no open session has. There is one, and each conversation takes the place of the last.
type Window struct {
	App     fyne.App
	Machine *api.Client
	// Home is the user's folder, which is written as ~.
	Home     string
	Table    func(palette.Origin) kit.Commands
	OpenLink func(url string)
	// Resume returns at once, and calls done on the UI thread with whether it worked. After a question, it may call it again.
	Resume func(what service.Resuming, done func(resumed bool))

	window fyne.Window
	// release lets go of the conversation that is shown.
	release context.CancelFunc
}

// Show returns the conversation's panel, which is at its end.
func (w *Window) Show(ctx context.Context, title string, what service.Resuming) *Panel {
	if w.window == nil {
		w.window = w.App.NewWindow("")
		w.window.SetPadded(false)
		w.window.Resize(fyne.NewSize(760, 720))
		w.window.CenterOnScreen()
		native.OnClosed(w.window, func() {
			w.release()
			w.window = nil
		})
	} else {
		w.release()
	}
	ctx, w.release = context.WithCancel(ctx)
	var (
		window, nothing = w.window, func() {}
		panel           *Panel
		resuming        bool
	)
	resume := func() {
		if resuming { // a second Enter would start a second session
			return
		}
		resuming = true
		w.Resume(what, func(resumed bool) {
			resuming = false
			if resumed && ctx.Err() == nil {
				window.Close()
			}
		})
	}
	panel = New(ctx, Config{
		Machine: w.Machine, Conversation: what.ConversationRef, Canvas: window.Canvas(), Clipboard: w.App.Clipboard(), Do: kit.Do,
		OpenLink: w.OpenLink, Resume: resume, Leave: window.Close, Focused: nothing, FindEnded: nothing, FindOnScreen: func(string) int { return 0 },
		Table: func() kit.Commands {
			own := append(panel.Commands(), kit.Command{Label: "Resume this conversation", Detail: "Enter", Run: resume}, kit.Closing(window))
			return w.Table(palette.Origin{Canvas: window.Canvas(), Own: own})
		},
	})
	panel.SetFooter("Enter resumes it in "+present.Folder(what.Dir, w.Home), true)
	heading := kit.NewText(title, kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink)
	window.SetContent(kit.Panel(func(size fyne.Size) {
		panel.Resize(size)
		kit.Put(heading, inset, 0, panel.tools.Position().X-2*inset, headerHeight)
	}, panel, heading))
	kit.SetTitle(window, title+" - Perch history")
	panel.SetActive(true)
	panel.TakeKeyboard()
	native.Raise(window)
	return panel
}
