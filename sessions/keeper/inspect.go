package keeper

import (
	"cmp"
	"context"
	"slices"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/ports"
	"perch/sessions/pty"
	"perch/sessions/status"
)

const (
	// What a process does can come some time after its last output. So it is looked
	// at again, at doubling intervals within these, and then no more.
	firstRecheck, lastRecheck = 250 * time.Millisecond, 32 * time.Second
	// portsEvery spaces out the looks at the ports of a session that is never quiet.
	portsEvery = 2 * time.Second
)

// inspector finds out what a session's processes do not report: their ports, a shell's folder
// and job, and the last line. It looks only after some activity, so a session at rest costs nothing.
type inspector struct {
	keeper *keeper
	masker masker
	finder ports.Finder
	// worked is told of each look, which leaves garbage.
	worked func()

	portsDue, terminalDue chan struct{}
}

func newInspector(k *keeper, worked func()) *inspector {
	i := &inspector{keeper: k, worked: worked, portsDue: make(chan struct{}, 1), terminalDue: make(chan struct{}, 1)}
	i.finder.Processes = func() []int {
		// An agent's own ports, such as its sandbox's proxy, are not for the user to open.
		return slices.DeleteFunc(k.process.Tree(), func(pid int) bool { return k.can.RunCommands && pid == k.process.PID })
	}
	return i
}

func (i *inspector) start(ctx context.Context) {
	k := i.keeper
	go afterActivity(ctx, i.portsDue, portsEvery, i.lookAtPorts)
	if k.spec.Shell || k.spec.ReportLastLine {
		i.masker = newMasker(k.spec.Env, secretPart)
		go afterActivity(ctx, i.terminalDue, firstRecheck, i.lookAtTerminal)
	}
	go i.followStatus(ctx)
}

// followStatus asks for a look at the ports after each step and change of state.
func (i *inspector) followStatus(ctx context.Context) {
	var last status.Snapshot
	ranSomething := !i.keeper.can.RunCommands
	for state := range i.keeper.tracker.state.Watch(ctx) {
		now := state.Status
		ranSomething = ranSomething || now.Occupied() || now.Steps > 1 // starting up is the first step
		if i.keeper.can.Resume && now.Occupied() && !state.Detached {  // until a look at rest shows that nothing is
			i.keeper.tracker.edit(func(s *State) { s.Detached = true })
		}
		if ranSomething && (now.Steps != last.Steps || now.State != last.State || now.SafeToEnd() != last.SafeToEnd()) {
			notify(i.portsDue)
		}
		last = now
	}
}

// sawOutput never waits.
func (i *inspector) sawOutput() {
	notify(i.terminalDue)
	if !i.keeper.can.RunCommands { // an agent draws all the time, and its status tells when it has run something
		notify(i.portsDue)
	}
}

func (i *inspector) lookAtPorts() {
	defer i.worked()
	if found, err := i.finder.Find(); err == nil { // else the last that were known stand
		own := i.keeper.follower.Setup().OwnPort
		found = slices.DeleteFunc(found, func(port int) bool { return port == own })
		i.keeper.tracker.edit(func(s *State) { s.Ports = found })
	}
	if k := i.keeper; k.can.Resume && k.tracker.state.Get().Status.SafeToEnd() {
		detached := k.process.HasDetached()
		k.tracker.edit(func(s *State) { s.Detached = detached })
	}
}

func (i *inspector) lookAtTerminal() {
	defer i.worked()
	k := i.keeper
	if k.spec.ReportLastLine {
		line := i.printable(plain.LastLine(k.screen.text(false)))
		k.tracker.edit(func(s *State) { s.LastLine = line })
	}
	if k.spec.Shell {
		dir, job := pty.Folder(k.process.PID), ""
		if pid := k.process.Foreground(); pid != 0 {
			job = cmp.Or(i.printable(pty.CommandLine(pid)), "a pipeline") // whose first command has ended
		}
		k.tracker.edit(func(s *State) { s.ShellDir, s.Foreground = cmp.Or(dir, s.ShellDir), job })
	}
}

func (i *inspector) printable(text string) string {
	return plain.Line(i.masker.text(text), status.MaxTail)
}

// afterActivity calls look soon after each value on active, and a few more times after the
// last, until ctx ends. While values keep coming, looks are at least gap apart.
func afterActivity(ctx context.Context, active <-chan struct{}, gap time.Duration, look func()) {
	var recheck <-chan time.Time
	var looked time.Time
	for interval := firstRecheck; ; interval *= 2 {
		select {
		case <-ctx.Done():
			return
		case <-recheck:
		case <-active:
			interval = firstRecheck
			select {
			case <-ctx.Done():
				return
			case <-time.After(max(firstRecheck/5, gap-time.Since(looked))):
			}
			looked = time.Now()
		}
		select {
		case <-active: // this look covers it
			interval = firstRecheck
		default:
		}
		look()
		recheck = nil
		if interval <= lastRecheck {
			recheck = time.After(interval)
		}
	}
}
