package hub

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/base/plain"
	"perch/internal/feature/drafts"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/ui/form"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

const (
	broadcastHeight = 72
	longestFailure  = 200

	broadcastKey = fyne.KeyB
	tickKey      = fyne.KeyT
	tickAllKey   = fyne.KeyG
)

// outcome is what became of a broadcast in one session: a word for its tile, and any reason.
type outcome struct {
	text, reason string
	ink          kit.Token
}

func outcomeOf(sent service.Sent) outcome {
	switch {
	case sent.Outcome == agent.Blocked:
		return outcome{"blocked", plain.Line("a hook said: "+sent.Reason, longestFailure), kit.Failed}
	case sent.Failure != "":
		return outcome{"not sent", plain.Line(sent.Failure, longestFailure), kit.Failed}
	case sent.Outcome == agent.Waiting:
		return outcome{"queued", "it " + sent.WaitReason.String(), kit.Ink}
	}
	return outcome{string(sent.Outcome), sent.Changed, kit.Ink}
}

// broadcast is the bar that sends one prompt to the ticked sessions.
type broadcast struct {
	*fyne.Container
	deck    *deck
	sending bool

	opener *kit.Button
	field  *kit.Field
	status *kit.Text
}

func newBroadcast(d *deck) *broadcast {
	b := &broadcast{deck: d, field: kit.NewField("A prompt for the ticked sessions"), status: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted)}
	b.opener = kit.NewButton("Broadcast", func() { b.setOpen(!b.Visible()) })
	form.KeepText(d.hub.Drafts, drafts.Key{Form: "broadcast"}, b.field)
	b.field.OnKey = b.typedKey
	b.field.OnChord = func(key fyne.KeyName) { d.Table().PressInField(key) }
	send := kit.NewButton("Send", b.send)
	send.SetPrimary(true)
	buttons := []fyne.CanvasObject{kit.NewIconButton(glyph.Close, func() { b.setOpen(false) }).WithHint("Close the broadcast"), send, kit.NewButton("Tick all or none", b.tickAll)}
	shield, ground, rule := newShield(), kit.NewBox(kit.Tile, 0), kit.NewBox(kit.Line, 0)
	b.Container = kit.Panel(func(size fyne.Size) {
		const height = 32
		shield.Resize(size)
		ground.Resize(size)
		kit.Put(rule, 0, 0, size.Width, 1)
		right := size.Width - gap
		for _, button := range buttons {
			width := button.MinSize().Width
			kit.Put(button, right-width, gap, width, height)
			right -= width + 8
		}
		kit.Put(b.field, gap, gap, right-gap, height)
		kit.Put(b.status, gap+6, gap+height, size.Width-2*gap-6, size.Height-gap-height-2)
	}, append([]fyne.CanvasObject{shield, ground, rule, b.field, b.status}, buttons...)...)
	b.Hide()
	return b
}

func (b *broadcast) commands() kit.Commands {
	d := b.deck
	id, none := d.current, len(d.slots) == 0
	return kit.Commands{
		{Label: "Broadcast a prompt…", Chords: kit.On(broadcastKey), Disabled: none, Run: func() { b.setOpen(true) }},
		{Label: "Tick or untick for broadcast", Chords: kit.On(tickKey), Disabled: id == "", Run: func() { d.ToggleTick(id) }},
		{Label: "Tick all or none for broadcast", Chords: kit.On(tickAllKey), Disabled: none, Run: b.tickAll},
	}
}

func (b *broadcast) typedKey(key fyne.KeyName) bool {
	switch {
	case key == fyne.KeyEscape:
		b.setOpen(false)
	case kit.IsEnter(key):
		b.send()
	default:
		return false
	}
	return true
}

// setOpen gives the field the keyboard, or forgets the ticks and the outcomes.
func (b *broadcast) setOpen(open bool) {
	d := b.deck
	if !open {
		for _, s := range d.slots {
			s.ticked, s.sent = false, outcome{}
		}
		d.Canvas().Focus(d.window)
		d.choose(d.current)
	}
	b.opener.SetPrimary(open)
	kit.SetVisible(d.panel, b.Container, open)
	b.show()
	d.place()
	if open {
		d.Canvas().Focus(b.field)
	}
}

func (b *broadcast) ticked() []*slot {
	return slices.DeleteFunc(slices.Clone(b.deck.slots), func(s *slot) bool { return !s.ticked })
}

func (b *broadcast) tickAll() {
	tick := len(b.ticked()) < len(b.deck.slots)
	for _, s := range b.deck.slots {
		s.ticked = tick
	}
	b.setOpen(true)
}

func (b *broadcast) send() {
	text, to := b.field.Text, b.ticked()
	if b.sending || len(to) == 0 || strings.TrimSpace(text) == "" {
		return
	}
	for _, s := range b.deck.slots {
		s.sent = outcome{}
	}
	ids := make([]sessions.ID, len(to))
	for i, s := range to {
		ids[i], s.sent = s.id, outcome{text: "sending…", ink: kit.Muted}
	}
	b.sending = true
	b.show()
	b.deck.hub.Commands.Broadcast(ids, text, func(results []service.Sent) {
		b.sending = false
		b.showResults(to, text, results)
	})
}

// showResults keeps the prompt if any session missed it, and leaves only those ticked, so that Enter tries them again.
func (b *broadcast) showResults(to []*slot, text string, results []service.Sent) {
	missed := slices.ContainsFunc(results, func(sent service.Sent) bool { return sent.Failure != "" })
	for i, s := range to {
		if b.Visible() {
			s.sent, s.ticked = outcomeOf(results[i]), !missed || results[i].Failure != ""
		}
	}
	if !missed && b.field.Text == text {
		b.field.SetText("")
	}
	b.show()
}

func (b *broadcast) show() {
	for _, s := range b.deck.slots {
		box := glyph.None
		if s.ticked {
			box = glyph.CheckedSquare
		} else if b.Visible() {
			box = glyph.Square
		}
		s.tile.SetTick(box)
		s.tile.SetNote(s.sent.text, s.sent.ink)
	}
	b.status.Set(b.summary())
}

// summary names the sessions that have a reason to give, failures first, or else says what Enter will do.
func (b *broadcast) summary() (string, kit.Token) {
	var failures, delays []string
	for _, s := range b.deck.slots {
		story := "“" + s.name + "” " + s.sent.text + ": " + s.sent.reason + "."
		if s.sent.ink == kit.Failed {
			failures = append(failures, story)
		} else if s.sent.reason != "" {
			delays = append(delays, story)
		}
	}
	if len(failures) > 0 {
		return strings.Join(append(failures, delays...), "  "), kit.Failed
	}
	next := "Tick the sessions to send to. " + kit.ChordLabel(tickKey) + " ticks the current one, and " + kit.ChordLabel(tickAllKey) + " all."
	if n := len(b.ticked()); n > 0 {
		next = "Enter sends to " + present.Plural(n, "session") + "."
	}
	return strings.Join(append([]string{next}, delays...), "  "), kit.Muted
}
