package dialog

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/agent/agents"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

// agent returns the one to start: the user's pick, else the workspace's, else the last that they picked, else the first that is installed.
func (w *taskWindow) agent() agent.Kind {
	plan := w.planner.plan
	installed := append(slices.Clone(plan.Agents), "")
	return cmp.Or(w.picked, plan.Agent, installed[max(slices.Index(plan.Agents, agent.Kind(w.chosen.Agent)), 0)])
}

func (w *taskWindow) findAgents(_ string, show func(kit.Found)) {
	var options []kit.Option
	for _, kind := range w.planner.plan.Agents {
		options = append(options, kit.Option{Label: present.AgentName(kind), Current: kind == w.agent(), Choose: func() {
			w.picked, w.chosen.Agent = kind, string(kind)
			w.remember()
			w.draw()
		}})
	}
	show(kit.Found{Options: options})
}

// presetChoice is a choice among an agent's presets, of which the first is its default.
type presetChoice struct {
	presets []agent.Preset
	id      *string
}

func newPresetChoice(id *string, label string, presets []agent.Preset) presetChoice {
	return presetChoice{append([]agent.Preset{{Label: label, Detail: "set by the workspace or the agent"}}, presets...), id}
}

func (w *taskWindow) modelChoice() presetChoice {
	return newPresetChoice(&w.chosen.Model, "Default model", agents.Of(w.agent()).Models())
}

func (w *taskWindow) modeChoice() presetChoice {
	return newPresetChoice(&w.chosen.Mode, "Default mode", agents.Of(w.agent()).Modes())
}

// current is the default if the agent no longer has what was chosen.
func (c presetChoice) current() agent.Preset {
	return c.presets[max(slices.IndexFunc(c.presets, func(p agent.Preset) bool { return p.ID == *c.id }), 0)]
}

func (w *taskWindow) presetFinder(choice func() presetChoice) func(string, func(kit.Found)) {
	return func(_ string, show func(kit.Found)) {
		var options []kit.Option
		c := choice()
		for _, p := range c.presets {
			options = append(options, kit.Option{Label: p.Label, Detail: p.Detail, Current: p.ID == c.current().ID, Choose: func() {
				*c.id = p.ID
				w.remember()
				w.draw()
			}})
		}
		show(kit.Found{Options: options})
	}
}

// conversationFinder searches the titles of the place's conversations. It reads them once for each place, which may be slow.
func (w *taskWindow) conversationFinder() func(string, func(kit.Found)) {
	reads := map[string]func() ([]agent.Conversation, error){}
	return func(text string, show func(kit.Found)) {
		dir := cmp.Or(w.place.Checkout.Dir, w.place.Dir)
		if dir == "" {
			show(kit.Found{Partial: !w.checked, Note: "Choose a folder first."})
			return
		}
		key, client := w.written(w.place.Machine, dir), w.folders().machine
		if reads[key] == nil {
			show(kit.Found{Partial: true, Note: "Reading…"})
			reads[key] = sync.OnceValues(func() ([]agent.Conversation, error) { return api.PastConversations.Call(w.ctx, client, dir) })
		}
		read := reads[key]
		w.Async(func() func() {
			all, err := read()
			return func() {
				found := kit.Found{Options: w.conversationOptions(dir, all, text)}
				if err != nil {
					delete(reads, key)
					found.Note = "They cannot be read: " + err.Error()
				} else if len(all) == 0 {
					found.Note = key + " has no past conversations."
				}
				show(found)
			}
		})
	}
}

// conversationOptions resume a conversation as it was left, and leave the task as a draft.
func (w *taskWindow) conversationOptions(dir string, all []agent.Conversation, text string) (options []kit.Option) {
	for _, past := range all {
		if title := cmp.Or(plain.Line(past.Title, 255), "Untitled"); containsFold(title, text) {
			age, _ := present.Age(past.At, time.Now())
			start := service.Start{Spec: sessions.Spec{Dir: dir, Kind: past.Kind, Conversation: past.ID}, Workspace: w.place.Workspace}
			options = append(options, kit.Option{Label: title, Detail: plain.Join(present.OtherAgent(past.Kind), age), Shape: glyph.Speech, Choose: func() { w.start(start, w.remember) }})
		}
	}
	return options
}
