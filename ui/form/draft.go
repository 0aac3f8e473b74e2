package form

import (
	"slices"

	"perch/internal/feature/drafts"
	"perch/ui/kit"
	"perch/ui/palette"
)

// An input is a labelled field or choice, as a draft sees it.
type input struct {
	name string
	get  func() string
	set  func(string)
	// follow adds to what is notified of a change.
	follow func(changed func())
}

func fieldInput(name string, field *kit.Field) input {
	return input{
		name: name,
		get:  func() string { return field.Text },
		set: func(text string) {
			field.Enable()
			field.Replace(text)
		},
		follow: func(changed func()) {
			before := field.OnChanged
			field.OnChanged = func(text string) {
				changed()
				if before != nil {
					before(text)
				}
			}
		},
	}
}

func choiceInput(name string, options []string, s *kit.Select) input {
	return input{
		name: name,
		get:  func() string { return options[s.Chosen()] },
		set: func(text string) {
			if i := slices.Index(options, text); i >= 0 {
				s.Choose(i)
			}
		},
		follow: func(changed func()) {
			before := s.OnChanged
			s.OnChanged = func() {
				changed()
				if before != nil {
					before()
				}
			}
		},
	}
}

// A Draft keeps what is typed in some inputs, as it is typed.
type Draft struct {
	store  *drafts.Store
	key    drafts.Key
	inputs []input
	// was is what each input held before the user began.
	was []string
}

// keep brings back only what the user had changed, so that an outside edit to the rest stands.
func keep(store *drafts.Store, key drafts.Key, inputs ...input) *Draft {
	d, saved := &Draft{store: store, key: key, inputs: inputs}, store.Get(key)
	for _, in := range inputs {
		was := in.get()
		if field := saved.Field(in.name); field.Changed() {
			in.set(field.Text)
			if in.get() != was {
				was = field.Was
			}
		}
		d.was = append(d.was, was)
		in.follow(d.put)
	}
	d.put()
	return d
}

// KeepText restores the draft of a field that stands alone, and keeps it up to date. Emptying the field ends it.
func KeepText(store *drafts.Store, key drafts.Key, field *kit.Field) {
	keep(store, key, fieldInput("Text", field))
}

// Keep restores the form's draft, and keeps it until the form is submitted or discarded.
// It comes once the rows are filled in and have their handlers, and before Show.
func (f *Form) Keep(store *drafts.Store, key drafts.Key) *Draft {
	f.draft = keep(store, key, f.inputs...)
	f.Cancel, f.ExtraButton = "Later", kit.NewButton("Discard", func() {
		store.Discard(key)
		f.Window.Close()
	})
	f.Bind(palette.CloseKey, f.ExtraButton.OnClick)
	return f.draft
}

// Current returns the inputs as they are now.
func (d *Draft) Current() drafts.Draft {
	now := drafts.Draft{Key: d.key}
	for i, in := range d.inputs {
		now.Fields = append(now.Fields, drafts.Field{Name: in.name, Text: in.get(), Was: d.was[i]})
	}
	return now
}

func (d *Draft) put() { d.store.Put(d.Current()) }

// Rebase notes that what a field was changed from is now something else.
func (d *Draft) Rebase(name, was string) {
	d.was[slices.IndexFunc(d.inputs, func(in input) bool { return in.name == name })] = was
	d.put()
}

// submitted ends the draft, unless more was typed after sent.
func (d *Draft) submitted(sent drafts.Draft) {
	rest := d.store.Get(d.key)
	rest.Fields = slices.Clone(rest.Fields)
	for i, field := range rest.Fields {
		rest.Fields[i].Was = sent.Field(field.Name).Text
	}
	d.store.Put(rest)
}
