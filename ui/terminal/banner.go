package terminal

import (
	"context"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/base/qualified"
	"perch/internal/feature/evidence"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/kit"
)

const bannerHeight float32 = 52

// A banner says why a terminal is not running, and offers the next step.
type banner struct {
	*fyne.Container
	title, cause *kit.Text
	steps        *buttonRow
}

// newBanner returns a hidden banner.
func newBanner() *banner {
	b := &banner{
		title: kit.NewText("", kit.Font{Size: kit.NameSize, Bold: true}, kit.Ink),
		cause: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Muted),
		steps: newButtonRow(),
	}
	ground := kit.NewBox(kit.Tile, 0)
	b.Container = kit.Panel(func(size fyne.Size) {
		ground.Resize(size)
		b.place(size)
	}, ground, b.title, b.cause, b.steps.Container)
	b.Hide()
	return b
}

// say makes the first step the one to press.
func (b *banner) say(title string, ink kit.Token, cause string, steps ...kit.Command) {
	b.steps.set(steps)
	if len(steps) > 0 {
		b.steps.buttons[0].SetPrimary(true)
	}
	b.title.Set(title, ink)
	b.cause.Set(cause, kit.Muted)
	b.place(b.Size())
}

func (b *banner) place(size fyne.Size) {
	const line = 18
	right := size.Width - marginX - b.steps.width()
	kit.Put(b.steps.Container, right, (size.Height-kit.ButtonHeight)/2, b.steps.width(), kit.ButtonHeight)
	right -= gap
	top := size.Height/2 - line
	if b.cause.String() == "" {
		top += line / 2
	}
	kit.Put(b.title, marginX, top, right-marginX, line)
	kit.Put(b.cause, marginX, top+line, right-marginX, line)
}

func (p *pane) showBanner() {
	kit.SetVisible(p, p.banner.Container, p.explain())
	p.place(p.Size())
}

// explain has the banner say why there is no terminal to type in, and reports whether there is anything to say.
func (p *pane) explain() bool {
	s, say := p.session, p.banner.say
	failed, cause := s.Status.State == status.Error, s.Status.Tail
	restart, end := kit.Command{Label: "Restart", Run: p.restart}, kit.Command{Label: "Close session", Run: p.closeSession}
	subject := "This session"
	if s.Parent != "" {
		subject, end.Label = s.Name, "Close"
	}
	if s.Role == sessions.RoleRun {
		restart = kit.Command{Label: "Run again", Run: p.runAgain}
	}
	switch {
	case s.Status.State == status.Unreachable:
		say(qualified.Machine(s.ID)+" is unreachable", kit.Ink, "The session goes on there. Keys are ignored until Perch has reconnected.",
			kit.Command{Label: "Try now", Run: p.reconnect})
	case s.Preparing && failed:
		steps := kit.Commands{{Label: "Retry", Run: p.restart}, {Label: "Start anyway", Disabled: s.Unplaced, Run: p.skipSetup}, end}
		say("This session could not be set up", kit.Failed, cause, steps.Enabled()...)
	case s.Preparing:
		say("Getting this session ready", kit.Ink, cause)
	case s.Status.State == status.Asleep:
		say(subject+" is asleep", kit.Ink, "Start typing to wake it.", kit.Command{Label: "Wake", Run: p.wake}, end)
	case p.waking.starting:
		say(subject+" is waking", kit.Ink, "What you type is kept.")
	case s.Status.Ended && s.Role == sessions.RoleCheck:
		p.explainCheck()
	case s.Status.Ended && s.Role == sessions.RoleSetup:
		return false // the agent's banner has the next step
	case s.Status.Ended && failed:
		say(subject+" has failed", kit.Failed, cause, restart, end)
	case s.Status.Ended:
		say(subject+" has ended", kit.Ink, cause, restart, end)
	case p.broken != nil && s.PID != 0: // one that is still starting has nothing to attach to yet
		say("Lost the connection to this session", kit.Failed, plain.Line(p.broken.Error(), maxDetail), kit.Command{Label: "Reconnect", Run: p.attach})
	default:
		return false
	}
	return true
}

// explainCheck goes by the check's state, as how its command ended says nothing of files that have changed since.
func (p *pane) explainCheck() {
	step := func(label, what string, action api.Action[sessions.ID]) kit.Command {
		return kit.Command{Label: label, Run: func() {
			p.attempt(what, func(ctx context.Context, id sessions.ID) error { return action.Call(ctx, p.host.Machine, id) })
		}}
	}
	again := step("Check again", "run the check", api.StartCheck)
	switch p.host.Machine.Stats.Get()[p.session.Parent].Check.State {
	case evidence.Running:
		p.banner.say("The check is about to run", kit.Ink, "One runs at a time.")
	case evidence.Passed:
		p.banner.say("The check passed", kit.Ink, "", again)
	case evidence.Failed:
		p.banner.say("The check failed", kit.Failed, p.session.Status.Tail, step("Send to the agent", "send the output", api.SendCheckFailure), again)
	default:
		p.banner.say("This check is stale", kit.Ink, "It was stopped, or the files have changed since it began.", again)
	}
}

func (p *pane) reconnect() {
	p.attempt("reconnect", func(ctx context.Context, id sessions.ID) error {
		return api.Reconnect.Call(ctx, p.host.Machine, qualified.Machine(id))
	})
}
