//go:build e2e

package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// currentMatch is the frame of the match that Find is on.
const currentMatch shade = 0xF5B03E

func TestHistoryAndSearchHaveWhatWasSaidAndNoMore(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard", mayRunAnything()...)
		gate := s.Gate("press-cider")
		r.API.On(harvest, mockapi.Say("Pressing **first**.").And(mockapi.Bash(gate.Command+"; echo pulp")))
		r.API.On("then the plums", mockapi.Say(harvested))
		s.Submit(harvest)
		gate.AwaitReached()
		s.Submit("then the plums")
		s.AwaitText("then the plums")
		gate.Open()
		s.Await(rig.Finished)

		var said []string
		await.Value(t, "the whole turn to be written", func() ([]string, bool) {
			var messages []struct{ Role, Text, Tool string }
			await.Must(t, json.Unmarshal([]byte(r.Perch("history", s.ID, "--json")), &messages))
			said = nil
			for _, m := range messages {
				if m.Tool != "" {
					m.Text = m.Tool
				}
				said = append(said, m.Role+": "+m.Text)
			}
			return said, len(said) > 3 && strings.HasPrefix(said[len(said)-1], "assistant")
		})
		if want := []string{"user: " + harvest, "assistant: Pressing **first**.", "tool: Bash", "user: then the plums"}; !slices.Equal(said[:len(said)-1], want) {
			t.Errorf("the history is %q, want %q and a reply", said, want)
		}

		type hit struct{ Conversation, Session, Dir, Role, Snippet string }
		info := s.Info()
		for words, want := range map[string][]hit{
			"PLUMS":          {{info.Conversation, s.ID, info.Dir, "user", "then the plums"}},
			"first pressing": {{info.Conversation, s.ID, info.Dir, "assistant", "Pressing first."}},
			"pulp":           nil,
			"claude":         nil, // which its own notes and its copies of requests are full of
		} {
			var got []hit
			await.Must(t, json.Unmarshal([]byte(r.Perch("search", words, "--json")), &got))
			if !slices.Equal(got, want) {
				t.Errorf("%q finds %+v, want %+v", words, got, want)
			}
		}

		s.Submit("/clear")
		s.AwaitInfo("another conversation", func(now rig.Info) bool { return now.Conversation != info.Conversation && now.State == rig.Idle })
		r.API.On("and the pears", mockapi.Say("Picked."))
		s.Submit("and the pears")
		await.Value(t, "the history to have both conversations", func() (string, bool) {
			text := r.Perch("history", s.ID)
			return text, regexp.MustCompile(`(?s)then the plums.*Another conversation begins here.*and the pears.*Picked`).MatchString(text)
		})
	})
}

func TestFindReachesWhatHasLeftAFullScreenAndThePaletteResumesIt(t *testing.T) {
	t.Parallel()
	options := fullDesktop()
	options.Env = []string{"CLAUDE_CODE_NO_FLICKER=1"}
	r := rig.Start(t, options)
	d, s := r.Desktop, r.Claude("orchard")
	window := openTerminal(t, r, s, claudeOrange)
	r.API.On("count the trees", mockapi.Say("First the **quince**.\n\n"+strings.Repeat("Then a pear.\n\n", 80)+"No more."))
	s.Submit("count the trees")
	s.AwaitText("No more.")
	if s.Shows("quince") {
		t.Fatal("the word is still on the screen")
	}
	d.Key("ctrl+shift+f")
	d.Type("the QUINCE")
	awaitShade(t, window, currentMatch)

	r.API.On(harvest, mockapi.Say(harvested))
	s.Submit(harvest)
	d.Key("Tab")
	await.Value(t, "History to have the new reply", func() (string, bool) {
		d.Key("End", "ctrl+a", "ctrl+c")
		copied := d.Clipboard()
		return copied, strings.Contains(copied, "First the quince.") && strings.HasSuffix(copied, harvested)
	})

	showPlace := func() {
		d.Key("ctrl+shift+p")
		d.Type("quince")
		d.Key("Return")
	}
	d.Key("ctrl+shift+h")
	await.Until(t, "the match to go", func() bool { return !currentMatch.in(window.Capture()) })
	s.Await(rig.Finished, rig.Idle)
	r.Perch("sleep", s.ID)
	showPlace()
	awaitShade(t, window, currentMatch)
	expectEqual(t, "the state before Enter", s.Info().State, rig.Asleep)
	d.Key("Return")
	was := s.Await(rig.Idle)

	// With its tile gone and forgotten, the conversation is like one that was held outside Perch.
	r.Perch("close", s.ID)
	r.Quit()
	r.WriteFile("perch/sessions.json", `{"version": 1, "sessions": []}`)
	r.Launch()
	openHub(t, r)
	showPlace()
	const title = mockapi.Title + " - Perch history"
	awaitShade(t, d.AwaitFocus(title), currentMatch)
	expectEqual(t, "the sessions before Enter", len(r.List()), 0)
	d.Key("Return")
	resumed := await.Value(t, "the conversation to be resumed", func() ([]rig.Info, bool) {
		list := r.List()
		return list, len(list) == 1 && list[0].State == rig.Idle
	})[0]
	expectEqual(t, "its conversation and folder", resumed.Conversation+resumed.Dir, was.Conversation+was.Dir)
	r.Handle(resumed).AwaitText(harvested)
}

func TestAHitIsTakenOverAndAClosedSessionIsReopenedFromItsHistory(t *testing.T) {
	t.Parallel()
	options := fullDesktop()
	options.Settings = `{"hide_outside_sessions": true}`
	r := rig.Start(t, options)
	d := r.Desktop
	r.API.On(harvest, mockapi.Say("First the quince."))
	outside := startOutside(t, r, "orchard", harvest)
	await.Until(t, "the reply to be written", func() bool { return strings.Contains(r.Perch("search", "quince"), "First") })
	was := outside.await(t, r, rig.Idle)
	choose := func(words string) {
		d.Key("ctrl+shift+p")
		d.Type(words)
		d.Key("Return")
	}
	resumedFrom := func(window desktop.Window, keys func()) rig.Info {
		title := window.Title()
		keys()
		await.Until(t, "the History window to close", func() bool { _, open := d.Find(title); return !open })
		return await.Value(t, "the conversation to be resumed", func() ([]rig.Info, bool) {
			list := r.List()
			return list, len(list) == 1 && list[0].State == rig.Idle && list[0].Conversation == was.Conversation
		})[0]
	}
	openHub(t, r)
	choose("quince")
	adopted := resumedFrom(d.AwaitFocus(mockapi.Title+" - Perch history"), func() {
		d.Key("Return")
		d.AwaitFocus("Take over")
		d.Key("Right", "Return")
	})
	expectEqual(t, "the other terminal's process runs", outside.pid.Alive(), false)

	r.Perch("rename", adopted.ID, "pears")
	r.Perch("close", adopted.ID)
	openHub(t, r)
	choose("History of")
	reopened := resumedFrom(d.AwaitFocus("pears - Perch history"), func() { d.Key("Return") })
	expectEqual(t, "its id", reopened.ID, adopted.ID)
}
