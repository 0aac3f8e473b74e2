package dialog

import "fyne.io/fyne/v2"

func (p *pickerWindow) typedKey(key fyne.KeyName) bool {
	var do func()
	switch key {
	case fyne.KeyEscape:
		p.window.Close()
		return true
	case fyne.KeyDown:
		do = func() { p.mark(min(p.current+1, len(p.lines)-1)) }
	case fyne.KeyUp:
		do = func() { p.mark(max(p.current-1, -1)) }
	case fyne.KeyTab:
		do = func() { p.enter(p.target()) }
	case fyne.KeyReturn, fyne.KeyEnter:
		do = func() { p.choose(p.target()) }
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

func (p *pickerWindow) tapped(c choice) {
	if c.isReady() {
		p.choose(c.dir)
	} else {
		p.enter(c.dir)
	}
}

func (p *pickerWindow) enter(dir string) {
	if dir != "" {
		p.focused().Replace(p.folders.opened(dir))
	}
}

func (p *pickerWindow) choose(dir string) {
	if dir != "" && p.picker.open == p {
		p.window.Close()
		p.chosen(dir)
	}
}
