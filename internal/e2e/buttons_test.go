//go:build e2e

package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

// scriptTheMenu restarts dunst, which shows buttons in a menu program, with one
// that records them and picks the one named in a file.
func scriptTheMenu(r *rig.Rig) {
	r.Desktop.Run("sh", "-c", `
		echo 'cat > offered.part; mv offered.part offered; grep "^#$(cat choice) " offered' > menu
		printf '[global]\ndmenu = sh menu\n' >> .config/dunst/dunstrc`)
	r.Desktop.StartNotifications()
}

// press picks a button of the one notification until done, as a click that comes
// too soon does nothing. It returns the labels that were on offer.
func press(t *testing.T, r *rig.Rig, button string, done func() bool) (labels []string) {
	t.Helper()
	r.Desktop.AwaitDisplayed(1)
	await.Until(t, button+" to take effect", func() bool {
		r.Desktop.Run("sh", "-c", `echo "$0" > choice; dunstctl context`, button)
		return await.Within(lull, done)
	})
	for _, match := range regexp.MustCompile(`(?m)^#(\w+) `).FindAllStringSubmatch(r.Desktop.Run("cat", "offered"), -1) {
		labels = append(labels, match[1])
	}
	slices.Sort(labels)
	return labels
}

func TestAllowOnANotificationRunsTheCommandItShowed(t *testing.T) {
	onClaude(t, fullDesktop(), func(t *testing.T, r *rig.Rig) {
		scriptTheMenu(r)
		s := r.Claude("orchard")
		finishTurn(r, s)
		r.Desktop.AwaitNotice(harvested)
		gate := s.Gate("press-cider")
		r.API.On("make cider", mockapi.Bash(gate.Command))
		s.Submit("make cider")
		if notice := r.Desktop.AwaitNotice(gate.Command); notice.Replaces || notice.Body != "Wants to run: "+gate.Command {
			t.Errorf("got %+v", notice)
		}
		if got := press(t, r, "Allow", gate.Reached); !slices.Equal(got, []string{"Allow", "Deny", "Open"}) {
			t.Errorf("the buttons were %q", got)
		}
		r.Desktop.AwaitDisplayed(0)
	})
}

func TestNotificationOfALongerCommandCanOnlyDeny(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	scriptTheMenu(r)
	s := r.Claude("orchard")
	gate := s.Gate("press-cider")
	for prompt, command := range map[string]string{
		"two lines": gate.Command + " twice\n" + gate.Command,
		"too long":  gate.Command + strings.Repeat(" apple", 20),
	} {
		r.Desktop.ForgetNotices()
		r.API.On(prompt, mockapi.Bash(command), mockapi.Say("So much for "+prompt))
		s.Submit(prompt)
		r.Desktop.AwaitNotice(gate.Command)
		got := press(t, r, "Deny", func() bool { return s.Shows("So much for " + prompt) })
		if !slices.Equal(got, []string{"Deny", "Open"}) || gate.Reached() {
			t.Errorf("%s: the buttons were %q, and the command ran: %t", prompt, got, gate.Reached())
		}
		s.Await(rig.Finished)
	}
}

func TestDoNotDisturbMutesNotificationsButNotTheBadge(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	first, second := r.Claude("orchard"), r.Claude("meadow")
	countNoticesFromNow(r)
	r.Desktop.AwaitNotice(askPermission(r, first).Command)
	r.Desktop.AwaitDisplayed(1)

	r.WriteFile("perch/settings.json", `{"do_not_disturb": true}`)
	r.Desktop.AwaitDisplayed(0)
	askPermission(r, second)
	awaitBadge(t, r, amber, "2 waiting")
	expectNoMoreNotices(t, r, 1)

	r.WriteFile("perch/settings.json", `{"do_not_disturb": false}`)
	expectNoMoreNotices(t, r, 1)
	r.Perch("deny", second.ID)
	r.Desktop.AwaitNotice(harvested)
}
