package preferences

import (
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/feature/settings"
	"perch/ui/kit"
)

// toggle is a row with a switch.
func (f *form) toggle(label, help string, isOn func() bool, set func(r *row, on bool)) *row {
	const width, height, knobSide, rim = 36, 20, 14, 3
	track, knob := kit.NewBox(kit.Border, height/2), kit.NewBox(kit.Muted, knobSide/2)
	r := f.newRow(label, help, kit.Panel(track.Resize, track, knob), fyne.NewSize(width, height))
	r.press, r.clickPresses = func() { set(r, !isOn()) }, true
	r.update = func() {
		x, trackFill, knobFill := float32(rim), kit.Line, kit.Muted
		if isOn() {
			x, trackFill, knobFill = width-rim-knobSide, kit.Ink, kit.Tile
		}
		track.SetFill(trackFill)
		knob.SetFill(knobFill)
		kit.Put(knob, x, rim, knobSide, knobSide)
	}
	return r
}

// choice is a row with a button for each option.
func (f *form) choice(label string, options []string, chosen func() int, set func(r *row, option int)) *row {
	const pitch, gap = 76, 4
	panel := &fyne.Container{}
	r := f.newRow(label, "", panel, fyne.NewSize(float32(len(options)*pitch-gap), kit.RowHeight))
	buttons := make([]*kit.Button, len(options))
	for i, option := range options {
		buttons[i] = kit.NewButton(option, func() {
			r.takeKeyboard()
			set(r, i)
		})
		kit.Put(buttons[i], float32(i*pitch), 0, pitch-gap, kit.RowHeight)
		panel.Objects = append(panel.Objects, buttons[i])
	}
	r.nudge = func(by int) { set(r, (chosen()+by+len(options))%len(options)) }
	r.press = func() { r.nudge(1) }
	r.update = func() {
		for i, b := range buttons {
			b.SetPrimary(i == chosen())
		}
	}
	return r
}

// button is a row that does something.
func (f *form) button(label, help, verb string, do func()) *row {
	b := kit.NewButton(verb, do)
	r := f.newRow(label, help, b, fyne.NewSize(b.MinSize().Width, kit.RowHeight))
	r.press = do
	return r
}

// entry is a row with a field, whose text is submitted at Enter and on leaving it.
// Refused text stays, to be corrected; a change from elsewhere replaces only text that
// was not edited.
func (f *form) entry(label, help, placeholder string, value func(settings.Settings) string, submit func(r *row, text string)) *row {
	field := &entryField{}
	field.PlaceHolder, field.Wrapping = placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	field.ExtendBaseWidget(field)
	r := f.newRow(label, help, field, fyne.NewSize(224, 30))
	field.row, r.keyboard = r, field

	shown := ""
	r.update = func() {
		if now := value(f.Settings.Get()); now != shown {
			if field.Text == shown {
				field.Replace(now)
			}
			shown = now
		}
	}
	field.OnBlur = func() {
		if text := strings.TrimSpace(field.Text); text != value(f.Settings.Get()) {
			submit(r, text)
		} else if r.err != nil {
			r.setError(nil)
		}
	}
	field.OnKey = func(key fyne.KeyName) bool {
		if kit.IsEnter(key) {
			field.OnBlur()
			return true
		}
		return f.typedKey(key)
	}
	field.OnChord = func(key fyne.KeyName) { r.TypedShortcut(kit.Chord(key)) }
	return r
}

// entryField marks its row while it has the keyboard.
type entryField struct {
	kit.Field
	row *row
}

func (e *entryField) FocusGained() {
	e.Field.FocusGained()
	e.row.FocusGained()
}

func (e *entryField) FocusLost() {
	e.row.FocusLost()
	e.Field.FocusLost()
}
