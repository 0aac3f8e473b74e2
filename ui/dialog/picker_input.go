package dialog

import "fyne.io/fyne/v2"

func (p *pickerWindow) typedKey(key fyne.KeyName) bool {
	var do func()
	switch key {
	case fyne.KeyEscape:
		if p.resuming != nil {
			p.setMode(nil)
		} else {
			p.window.Close()
		}
		return true
	case resumeKey:
		do = func() { p.listConversations(p.target()) }
	case fyne.KeyDown:
		do = func() { p.mark(min(p.current+1, len(p.lines)-1)) }
	case fyne.KeyUp:
		do = func() { p.mark(max(p.current-1, -1)) }
	case fyne.KeyTab:
		do = func() { p.enter(p.target().dir) }
	case fyne.KeyReturn, fyne.KeyEnter:
		do = func() { p.start(p.target()) }
	default:
		return false
	}
	if p.searching {
		p.queued = append(p.queued, key)
	} else {
		do()
	}
	return true
}

func (p *pickerWindow) typedInBranch(key fyne.KeyName) bool {
	if key == fyne.KeyTab {
		p.focused()
		return true
	}
	return p.typedKey(key)
}

func (p *pickerWindow) typedChord(key fyne.KeyName) {
	if key == fyne.KeyR {
		p.typedKey(resumeKey)
	} else if key == fyne.KeyB && p.branch.Visible() {
		p.window.Canvas().Focus(p.branch)
	}
}

func (p *pickerWindow) tapped(c choice) {
	if c.isReady() {
		p.start(c)
	} else {
		p.enter(c.dir)
	}
}

func (p *pickerWindow) enter(dir string) {
	if dir != "" && p.resuming == nil {
		p.focused().Replace(p.folders.opened(dir))
	}
}
