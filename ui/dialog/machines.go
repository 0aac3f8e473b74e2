package dialog

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/feature/machine"
	"perch/ui/form"
	"perch/ui/kit"
)

// Machines shows the form that adds a machine, and the questions that ssh has about any.
type Machines struct {
	App     fyne.App
	Machine *api.Client
	Home    string
	Asker   *Asker
	// Answer passes the user's on, and returns at once.
	Answer func(machine.Answer)

	forms form.Set
	// withdraw closes the window of each question that shows, by its id.
	withdraw map[string]func()
}

// Add shows the form, which stays open with the progress until the machine is connected. Closing it gives up.
func (m *Machines) Add(ctx context.Context) {
	f := m.forms.New(m.App, "add", "Add machine")
	if f == nil {
		return
	}
	ctx, f.OnClosed = context.WithCancel(ctx)
	destination := f.Field("SSH destination", "", "A host from ~/.ssh/config, or user@host")
	name := f.Field("Name", "", "The host’s name")
	binary := f.Field("Headless build", "", "The one beside Perch, or this version’s release")
	f.ErrorPrefix = "Not added"
	f.Submit = func(done func(error)) {
		setup := machine.Setup{Machine: machine.Machine{Name: strings.TrimSpace(name.Text), Destination: strings.TrimSpace(destination.Text)}}
		setup.Name = cmp.Or(setup.Name, hostName(setup.Destination))
		if path := strings.TrimSpace(binary.Text); path != "" {
			setup.Binary = filepath.Clean(folders{home: m.Home}.resolve(path))
		}
		go m.setUp(ctx, setup, f, done)
	}
	f.Show("Add", "Enter adds · Esc cancels")
	f.SetMessage("Perch logs in with your own ssh, and installs itself in your home folder there.", kit.Muted)
}

// hostName returns the first part of a destination's host, or all of an address.
func hostName(destination string) string {
	host := strings.TrimPrefix(destination, "ssh://")
	host, _, _ = strings.Cut(host[strings.LastIndexByte(host, '@')+1:], ":")
	if first, _, _ := strings.Cut(host, "."); strings.Trim(first, "0123456789") != "" {
		return first
	}
	return host
}

// setUp is not for the UI thread.
func (m *Machines) setUp(ctx context.Context, setup machine.Setup, f *form.Form, done func(error)) {
	err := errors.New("the app did not answer")
	for now := range api.AddMachine.Watch(ctx, m.Machine, setup) {
		switch now.State {
		case machine.Connected:
			err = nil
		case machine.Unreachable:
			err = errors.New(now.Error)
		default:
			kit.DoAndWait(ctx, func() { f.SetMessage(now.Progress()+"…", kit.Muted) })
		}
	}
	kit.DoAndWait(ctx, func() { done(err) })
}

// SetStatuses shows each new question, and closes those that ssh no longer asks.
func (m *Machines) SetStatuses(list []machine.Status) {
	asked := map[string]func(){}
	for id, withdraw := range m.withdraw {
		if slices.ContainsFunc(list, func(s machine.Status) bool { return s.Question.ID == id }) {
			asked[id] = withdraw
		} else {
			withdraw()
		}
	}
	for _, s := range list {
		if q := s.Question; q.ID != "" && !q.InTerminal && asked[q.ID] == nil {
			asked[q.ID] = m.ask(s.Name, q)
		}
	}
	m.withdraw = asked
}

// ask answers no for a window that is closed. That does nothing to a question which is over.
func (m *Machines) ask(name string, q machine.Question) (withdraw func()) {
	decline := func() { m.Answer(machine.Answer{Question: q.ID, Declined: true}) }
	if q.Kind == machine.Secret {
		return m.askSecret("Log in to "+name, q, decline)
	}
	question := Question{Title: "Connect to " + name, Heading: "ssh waits for you, to connect to " + name, Detail: q.Text}
	if q.Kind == machine.Confirmation {
		question.Heading, question.Agree, question.Risky = "Go on connecting to "+name+"?", "Yes", true
		question.Agreed, question.Declined = func() { m.Answer(machine.Answer{Question: q.ID}) }, decline
	}
	m.Asker.Ask(question)
	return func() { m.Asker.Withdraw(question.Heading) }
}

func (m *Machines) askSecret(title string, q machine.Question, decline func()) (withdraw func()) {
	f := m.forms.New(m.App, q.ID, title)
	text := kit.Column{Y: 7, Width: 440}
	text.Add(q.Text, kit.Font{Size: kit.NameSize}, kit.Ink, 0)
	f.Add("ssh asks", max(text.Y, form.RowHeight), form.Cell{Object: kit.Panel(func(fyne.Size) {}, text.Objects...)})
	secret := f.NewField("", "")
	secret.Password = true
	f.Add("Your answer", form.RowHeight, form.Cell{Object: secret})
	f.OnClosed = decline
	f.Submit = func(done func(error)) {
		m.Answer(machine.Answer{Question: q.ID, Text: secret.Text})
		secret.SetText("")
		f.OnClosed = nil
		done(nil)
	}
	f.Show("Connect", "Enter connects · Esc cancels")
	f.SetMessage("It goes to ssh, and is not stored.", kit.Muted)
	return func() {
		if !f.Closed() {
			f.Window.Close()
		}
	}
}

// on returns the folders of a machine, of which the empty name is this one. Another has no recent ones.
func (f folders) on(name string) folders {
	if name == "" {
		return f
	}
	listed, _ := machine.Find(f.machine.Machines.Get(), name) // if it has gone, its calls say so
	return folders{home: cmp.Or(listed.Home, separator), machine: f.machine.On(name)}
}
