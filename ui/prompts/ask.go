package prompts

import (
	"perch/internal/feature/prompts"
	"perch/ui/kit"
	"perch/ui/present"
)

// ask opens the form that starts a prompt: a field for each placeholder, and the places if there is a choice.
func (d *Shared) ask(p present.Prompt, places []place) {
	f := d.newForm("Start “" + p.Name + "”")
	if f == nil {
		return
	}
	fields := make([]*kit.Field, len(p.Fields))
	for i, field := range p.Fields {
		fields[i] = f.Field(field.Name, "", field.Default)
	}
	where := &kit.Select{}
	if len(places) > 1 {
		names := make([]string, len(places))
		for i, place := range places {
			names[i] = place.name
		}
		where = f.Choice("Start in", names, 0)
	}
	f.ErrorPrefix = "Not started"
	f.Submit = func(done func(error)) {
		start := places[where.Chosen()].start
		for i, field := range fields {
			if field.Text != "" { // an empty one shows its default
				start.Values = append(start.Values, prompts.Value{Field: p.Fields[i].Name, Text: field.Text})
			}
		}
		f.SetMessage("Starting…", kit.Muted)
		d.Commands.StartPrompt(start, done)
	}
	f.Show("Start", "Tab next field · Enter starts")
	f.SetMessage(p.Excerpt, kit.Muted)
}
