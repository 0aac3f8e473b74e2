package transcript

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/service"
	"perch/sessions/agent"
	"perch/sessions/history"
	"perch/sessions/search"
	"perch/ui/kit"
)

const testPage = 40

// rig has a conversation in which each message takes one byte.
type rig struct {
	*Panel
	t        *testing.T
	messages latest.Value[[]agent.Message]
	states   latest.Value[service.HistoryState]
	queue    chan func()
	onScreen int
	resumed  int
}

func (r *rig) Read(_ context.Context, q service.HistoryQuery) (history.Page, error) {
	all := r.messages.Get()
	size := int64(len(all))
	page := history.Page{From: min(q.Offset, size), To: min(q.Offset, size)}
	if q.Side != service.After {
		page.From = max(page.From-testPage, 0)
	}
	if q.Side != service.Before {
		page.To = min(page.To+testPage, size)
	}
	for i := page.From; i < page.To; i++ {
		page.Entries = append(page.Entries, history.Entry{Position: history.Position{Offset: i}, Message: all[i]})
	}
	page.Last = page.To == size
	return page, nil
}

func (r *rig) FindAll(_ context.Context, q service.FindQuery) iter.Seq[service.FindResult] {
	all, batch := r.messages.Get(), service.FindResult{}
	for i, m := range slices.Backward(all) {
		if int64(i) >= q.From && strings.Contains(m.Text, q.Phrase) {
			batch.Matches = append(batch.Matches, history.Match{Position: history.Position{Offset: int64(i)}})
		}
	}
	return slices.Values([]service.FindResult{batch, {Done: true, End: int64(len(all))}})
}

// inRig shows so many numbered replies.
func inRig(t *testing.T, replies int, run func(*rig)) {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	window := app.NewWindow("")
	synctest.Test(t, func(t *testing.T) {
		r, machine, nothing := &rig{t: t, queue: make(chan func(), 100)}, api.Unconnected(), func() {}
		api.ReadHistory.Handle(machine, r.Read)
		api.FindInHistory.Handle(machine, r.FindAll)
		api.WatchHistory.Handle(machine, func(ctx context.Context, _ service.ConversationRef) iter.Seq[service.HistoryState] {
			return r.states.Watch(ctx)
		})
		r.Panel = New(t.Context(), Config{
			Machine: machine, Canvas: window.Canvas(), Do: func(f func()) { r.queue <- f },
			Resume: func() { r.resumed++ }, Focused: nothing, FindEnded: nothing, FindOnScreen: func(string) int { return r.onScreen },
		})
		window.SetContent(r.Panel)
		window.Resize(fyne.NewSize(500, 300))
		var messages []agent.Message
		for n := range replies {
			messages = append(messages, reply(fmt.Sprintf("<%d>", n)))
		}
		r.say(messages...)
		r.SetActive(true)
		r.settle()
		run(r)
	})
}

func reply(text string) agent.Message { return agent.Message{Role: agent.Assistant, Text: text} }

func (r *rig) settle() {
	for synctest.Wait(); len(r.queue) > 0; synctest.Wait() {
		(<-r.queue)()
	}
}

func (r *rig) say(messages ...agent.Message) {
	r.messages.Set(slices.Concat(r.messages.Get(), messages))
	r.states.Set(service.HistoryState{Generation: r.states.Get().Generation, Size: int64(len(r.messages.Get()))})
	r.settle()
}

func (r *rig) press(key fyne.KeyName) {
	r.config.Canvas.Focused().TypedKey(&fyne.KeyEvent{Name: key})
	r.settle()
}

// expect checks the first and the last of what has been read, or what stands in their place, and the find bar's count.
func (r *rig) expect(want string) {
	r.t.Helper()
	r.settle()
	got := r.emptyState.String()
	if items := r.thread.Items(); r.thread.Visible() {
		got = fmt.Sprint(items[0], " to ", items[len(items)-1])
	}
	if r.thread.Following() {
		got += ", following"
	}
	if got = strings.TrimSuffix(got+"; "+r.find.count.String(), "; "); !strings.HasPrefix(got, want) || r.thread.Visible() && got != want {
		r.t.Errorf("it has %q, want %q", got, want)
	}
}

func TestItOpensAtTheEndAndReadsOnlyAsFarAsTheUserGoes(t *testing.T) {
	inRig(t, 1000, func(r *rig) {
		r.expect("<960> to <999>, following")
		r.say(reply("new"))
		r.expect("<960> to new, following")
		r.TakeKeyboard()
		for range 3 {
			r.press(fyne.KeyPageUp)
		}
		r.expect("<920> to new")
		r.press(fyne.KeyHome)
		r.say(reply("newer"))
		r.expect("<0> to <39>")
		r.press(fyne.KeyEnd)
		r.expect("<962> to newer, following")
	})
}

func TestAResultJoinsItsCall(t *testing.T) {
	inRig(t, 0, func(r *rig) {
		r.expect("Nothing has been said yet")
		r.say(agent.Message{Role: agent.ToolCall, Call: "c", Tool: "Bash", Summary: "make", Text: "make"})
		r.expect("Bash make to Bash make, following")
		r.TypedRune('t')
		r.say(agent.Message{Role: agent.ToolResult, Call: "c", Text: "ok"})
		r.expect("Bash make\nmake\nok to Bash make\nmake\nok, following")
	})
}

func TestFindReachesWhatHasNotBeenReadAndWhatIsSaidLater(t *testing.T) {
	inRig(t, 1000, func(r *rig) {
		r.Find()
		r.find.field.SetText("<50")
		r.expect("<469> to <548>; 11 of 11")
		r.press(fyne.KeyDown)
		r.expect("<10> to <89>; 1 of 11")

		r.find.field.SetText("quince")
		r.expect("<10> to <89>; No matches")
		r.onScreen = 1
		r.Recount()
		r.expect("<10> to <89>; 1 on screen")
		r.say(reply("a quince"))
		r.expect("<960> to a quince; 1 of 1")
	})
}

func TestAHitShowsItsPlaceAndEnterResumes(t *testing.T) {
	inRig(t, 1000, func(r *rig) {
		r.retry()
		r.ShowHit(search.Hit{Position: history.Position{Offset: 503}, Match: "<50"})
		r.expect("<463> to <542>; 5 of 11")
		if r.press(fyne.KeyReturn); r.resumed != 1 {
			t.Errorf("it was resumed %d times", r.resumed)
		}
	})
}

func TestItStartsAfreshWithAnotherConversationAndAfterAnError(t *testing.T) {
	inRig(t, 100, func(r *rig) {
		r.messages.Set([]agent.Message{reply("other")})
		r.states.Set(service.HistoryState{Generation: 1, Size: 1})
		r.expect("other to other, following")
		r.states.Set(service.HistoryState{Generation: 1, Error: "it is gone"})
		r.expect("The conversation cannot be read\nIt is gone.")
		r.say(reply("back"))
		r.expect("other to back, following")
	})
}
