package prompts

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/drafts"
	"perch/internal/feature/machine"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/present"
)

// rig is a screen over a state that stands still, and notes what it asks for.
type rig struct {
	*Screen
	book   latest.Value[schedule.Snapshot]
	spaces latest.Value[[]workspace.Workspace]

	asked   []string
	saved   []prompts.Prompt
	started []service.PromptStart
	done    func(error)
}

func monday() time.Time { return time.Date(2027, 1, 4, 10, 0, 0, 0, time.UTC) }

func newRig(t *testing.T, list ...prompts.Prompt) *rig {
	r := &rig{}
	r.book.Set(schedule.Snapshot{Zone: time.UTC})
	r.spaces.Set([]workspace.Workspace{{ID: "o", Name: "orchard"}, {ID: "l", Name: "ledger"}})
	state := api.Unconnected().State
	state.Schedules, state.Workspaces = &r.book, &r.spaces
	shared := &Shared{App: test.NewTempApp(t), State: state, Settings: latest.Of(settings.Settings{}), Commands: r, Now: monday, Drafts: &drafts.Store{}}
	shared.read(list)
	r.Screen = shared.NewScreen()
	r.stopWatching = func() {} // in sight, with no goroutine to follow changes
	t.Cleanup(func() { r.SetInSight(false) })
	test.NewTempWindow(t, r.Container).Resize(fyne.NewSize(900, 500))
	r.ShowWorkspace("")
	return r
}

func (*rig) LocalTime(got func(time.Time))          { got(monday()) }
func (r *rig) Open(id sessions.ID)                  { r.note("open", id) }
func (r *rig) RunNow(id prompts.ID)                 { r.note("run", id) }
func (r *rig) PausePrompt(id prompts.ID, hold bool) { r.note("pause", id, hold) }
func (r *rig) RemovePrompt(p prompts.Prompt)        { r.note("remove", p.ID) }
func (r *rig) note(words ...any) {
	r.asked = append(r.asked, strings.TrimSpace(fmt.Sprintln(words...)))
}

func (r *rig) SavePrompt(p prompts.Prompt, done func(error)) {
	r.saved, r.done = append(r.saved, p), done
}

func (r *rig) StartPrompt(start service.PromptStart, done func(error)) {
	r.started, r.done = append(r.started, start), done
}

func (r *rig) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		r.TypedKey(key)
	}
}

// fill types each text and Tab in a form.
func fill(f *form.Form, texts ...string) {
	for _, text := range texts {
		test.Type(f.Window.Canvas().Focused(), text)
		f.Window.Canvas().FocusNext()
	}
}

func press(f *form.Form, key fyne.KeyName) {
	f.Window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
}

func words(c *fyne.Container) string {
	var lines []string
	for _, o := range c.Objects {
		if text, ok := o.(*kit.Text); ok {
			lines = append(lines, strings.TrimSpace(text.String()))
		}
	}
	return strings.Join(lines, " ")
}

func sweep() prompts.Prompt {
	return prompts.Prompt{ID: "sweep", Name: "Sweep", Text: "Sweep", Workspace: "o", Schedule: "daily 03:00"}
}

func TestAPromptStartsOnlyOnItsOwnMachineAndByItsClock(t *testing.T) {
	r := newRig(t, prompts.Prompt{ID: "here"}, prompts.Prompt{ID: "far@build"}, prompts.Prompt{ID: "bare@test"})
	r.spaces.Set([]workspace.Workspace{{ID: "o"}, {ID: "o@build", Dir: "/code"}})
	r.shared.Settings = latest.Of(settings.Settings{RecentFolders: []string{"/code"}})
	r.shared.State.Machines = latest.Of([]machine.Status{{Machine: machine.Machine{Name: "test"}, Host: machine.Host{Home: "/srv/pat"}}})
	var got []string
	for _, p := range r.shared.in("") {
		for _, at := range r.shared.places(p, "") {
			got = append(got, fmt.Sprint(p.ID, " in ", at.start.Workspace, at.start.Dir))
		}
	}
	if want := "here in o, here in /code, far@build in o@build, bare@test in /srv/pat"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
	if offered := r.shared.in("o@build"); len(offered) != 1 || offered[0].ID != "far@build" {
		t.Errorf("a workspace on build offers %+v", offered)
	}
	if got := present.ReadPrompt(prompts.Prompt{Workspace: "o@build", Schedule: "weekdays 8:30"}).Preview(monday()); got != "Weekdays at 08:30, by the clock of build." {
		t.Errorf("the preview is %q", got)
	}
}

func TestTheFormPreviewsThreeRunsAndKeepsWhatIsRefused(t *testing.T) {
	r := newRig(t)
	r.ShowWorkspace("l")
	r.press(fyne.KeyN)
	f := r.shared.forms["New saved prompt"]
	fill(f, "Sum", "Sum {{月}}", "", "", "", `--add-dir "a b"`, "Weekdays 8:30", "")
	if got := words(f.Message); !strings.Contains(got, "give it a default") {
		t.Errorf("with no default it says %q", got)
	}
	fill(f, "")
	f.Window.Canvas().Focused().(*kit.Field).SetText("Sum {{月=1}}")
	if got, want := words(f.Message), "Weekdays at 08:30. Next runs: tomorrow 08:30, Wed 6 Jan 08:30, Thu 7 Jan 08:30."; got != want {
		t.Errorf("the preview is %q", got)
	}
	fill(f, "", "")
	press(f, fyne.KeyRight)
	press(f, fyne.KeyReturn)
	press(f, fyne.KeyReturn)
	want := prompts.Prompt{Name: "Sum", Text: "Sum {{月=1}}", Workspace: "l", Worktree: true, Args: []string{"--add-dir", "a b"}, Schedule: "Weekdays 8:30"}
	if !reflect.DeepEqual(r.saved, []prompts.Prompt{want}) {
		t.Errorf("saved %+v", r.saved)
	}
	r.done(errors.New("the disk is full"))
	if f.Closed() || words(f.Message) != "Not saved: the disk is full" {
		t.Errorf("after a refusal it says %q", words(f.Message))
	}
}

func TestTheFormTakesNamesThatAreNotPlaceholders(t *testing.T) {
	r := newRig(t)
	r.press(fyne.KeyN)
	f := r.shared.forms["New saved prompt"]
	fill(f, "Page", "{{title}} {{file}}", "", "", "", "", "", "title")
	press(f, fyne.KeyReturn)
	if words(f.Message) != "Asks for: file" || !slices.Equal(r.saved[0].Literal, []string{"title"}) {
		t.Errorf("it says %q, and saved %+v", words(f.Message), r.saved)
	}
}

func TestSavingTheFormLeavesAPromptThatWasPausedMeanwhile(t *testing.T) {
	r := newRig(t, sweep())
	r.press(fyne.KeyE)
	paused := sweep()
	paused.Paused = true
	r.shared.read([]prompts.Prompt{paused})
	press(r.shared.forms["Edit “Sweep”"], fyne.KeyReturn)
	if !r.saved[0].Paused {
		t.Error("saving resumed it")
	}
}

func TestATextTooLongToEditIsKept(t *testing.T) {
	long := sweep()
	long.Text = strings.Repeat("leaf ", form.MaxText)
	r := newRig(t, long)
	r.press(fyne.KeyE)
	press(r.shared.forms["Edit “Sweep”"], fyne.KeyReturn)
	if !reflect.DeepEqual(r.saved, []prompts.Prompt{long}) {
		t.Error("saving changed it")
	}
}

func TestAPromptAsksOnlyForWhatItLacks(t *testing.T) {
	r := newRig(t, prompts.Prompt{ID: "plain", Name: "Plain", Text: "Go"}, prompts.Prompt{ID: "review", Name: "Review", Text: "{{n}} {{base=main}} {{n}}"})
	r.press(fyne.KeyDown, fyne.KeyReturn)
	f := r.shared.forms["Start “Review”"]
	fill(f, "418", "")
	press(f, fyne.KeyRight)
	press(f, fyne.KeyReturn)
	r.done(nil)
	r.ShowWorkspace("o")
	test.Tap(r.rows[0].start)
	want := []service.PromptStart{
		{Prompt: "review", Workspace: "l", Values: []prompts.Value{{Field: "n", Text: "418"}}},
		{Prompt: "plain", Workspace: "o"},
	}
	if !reflect.DeepEqual(r.started, want) || len(r.shared.forms) > 0 {
		t.Errorf("started %+v, with %d forms open", r.started, len(r.shared.forms))
	}
}

func TestHistoryIsOneClickAwayAndKeysReachEveryCommand(t *testing.T) {
	r := newRig(t, sweep())
	r.book.Set(schedule.Snapshot{Zone: time.UTC, Records: map[schedule.Job]schedule.Record{"sweep": {Runs: []schedule.Run{
		{At: monday(), Slot: monday().AddDate(0, 0, -1), Missed: 2, Outcome: schedule.Failed, Reason: "no claude"},
	}}}})
	test.Tap(r.rows[0])
	if got := words(r.drawer.Container); !r.drawer.Visible() || !strings.HasSuffix(got, "today 10:00 Failed (for 2 missed runs, from yesterday 10:00): no claude") {
		t.Errorf("the drawer shows %q", got)
	}
	r.press(fyne.KeyReturn, fyne.KeyP, fyne.KeyO, fyne.KeyDelete)
	if want := []string{"run sweep", "pause sweep true", "remove sweep"}; !slices.Equal(r.asked, want) {
		t.Errorf("asked for %q", r.asked)
	}
	r.ShowWorkspace("l")
	if !r.empty.Visible() || r.rows[0].Visible() || r.drawer.Visible() {
		t.Error("another workspace's prompt still shows")
	}
}

func TestThePaletteAndAnEmptyDeckOfferAWorkspacesPrompts(t *testing.T) {
	r := newRig(t, sweep(), prompts.Prompt{ID: "plain", Name: "Plain", Text: "Go"})
	offer := r.shared.NewOffer()
	offer.ShowWorkspace("o")
	test.Tap(offer.buttons[0])
	offer.ShowWorkspace("l")
	test.Tap(offer.buttons[0])
	r.shared.Table("l")[0].Run()
	start := service.PromptStart{Prompt: "plain", Workspace: "l"}
	if !slices.Equal(r.asked, []string{"run sweep"}) || !reflect.DeepEqual(r.started, []service.PromptStart{start, start}) {
		t.Errorf("asked for %q, and started %+v", r.asked, r.started)
	}
}

func TestALongListDrawsOnlyWhatIsInSight(t *testing.T) {
	list := make([]prompts.Prompt, 1000)
	for i := range list {
		list[i] = prompts.Prompt{ID: prompts.ID(fmt.Sprint(i)), Name: fmt.Sprint(i), Text: "Go"}
	}
	r := newRig(t, list...)
	r.press(fyne.KeyEnd)
	if len(r.rows) > 12 || !slices.ContainsFunc(r.rows, func(row *row) bool { return row.Visible() && row.current && row.shown.Name == "999" }) {
		t.Errorf("there are %d rows, and the last prompt should be among them", len(r.rows))
	}
}

func TestAHalfWrittenPromptComesBackUntilItIsSaved(t *testing.T) {
	before, r := newRig(t), newRig(t)
	before.shared.compose("")
	fill(before.shared.forms["New saved prompt"], "Review", "Look at it")
	r.shared.Drafts = before.shared.Drafts
	r.shared.compose("")
	r.shared.forms["New saved prompt"].Confirm()
	r.done(nil)
	if r.saved[0].Name != "Review" || r.saved[0].Text != "Look at it" || len(r.shared.Drafts.List().Get().Drafts) > 0 {
		t.Errorf("saved %+v, and kept %+v", r.saved, r.shared.Drafts.List().Get())
	}
}
