package notify

import (
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/esiqveland/notify"
)

func TestOnlyWaitingNotificationsNeverExpire(t *testing.T) {
	for kind, want := range map[Kind]bool{Waiting: true, Failed: false, Finished: false} {
		if got := toDBus(Notification{Kind: kind}, features{}).ExpireTimeout == notify.ExpireTimeoutNever; got != want {
			t.Errorf("kind %d never expires: %t, want %t", kind, got, want)
		}
	}
}

func TestFinishedIsQuieter(t *testing.T) {
	for kind, want := range map[Kind]notify.Urgency{Waiting: notify.UrgencyNormal, Failed: notify.UrgencyNormal, Finished: notify.UrgencyLow} {
		if got := toDBus(Notification{Kind: kind}, features{}).Hints["urgency"].Value(); got != byte(want) {
			t.Errorf("kind %d has urgency %v, want %d", kind, got, want)
		}
	}
}

func TestBodyIsEscapedOnlyForDaemonsThatReadMarkup(t *testing.T) {
	const command = "sort <in && echo '<b>' > out"
	for markup, want := range map[bool]string{false: command, true: "sort &lt;in &amp;&amp; echo '&lt;b&gt;' &gt; out"} {
		if got := toDBus(Notification{Body: command}, features{markup: markup}).Body; got != want {
			t.Errorf("with markup %t the body is %q, want %q", markup, got, want)
		}
	}
}

func TestMissingBusIsAnErrorOnlyWhenShowing(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "none"))
	backend := NewBackend()
	defer backend.Close()
	if err := backend.Show(Notification{ID: "a"}); err == nil {
		t.Error("Show succeeded with no bus")
	}
	if err := backend.Withdraw("a"); err != nil {
		t.Errorf("Withdraw: %v", err)
	}
}

func TestButtonsNeedADaemonThatHasThem(t *testing.T) {
	for buttons, want := range map[bool]int{false: 1, true: 3} {
		if got := toDBus(Notification{Request: "r1", Complete: true}, features{buttons: buttons}).Actions; len(got) != want {
			t.Errorf("with buttons %t the actions are %v", buttons, got)
		}
	}
}

func TestClickCarriesTheNoteThatHadItsNumber(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		note := Notification{ID: "a", Request: "r2"}
		d := daemon{shown: map[string]numbered{"a": {note, 8}}, changed: time.Now()}
		time.Sleep(time.Second)
		if got, ok := d.click(&notify.ActionInvokedSignal{ID: 7, ActionKey: "Allow"}); ok {
			t.Errorf("a click on a withdrawn note became %+v", got)
		}
		if got, _ := d.click(&notify.ActionInvokedSignal{ID: 8, ActionKey: "Deny"}); got != (Click{note, Deny, time.Second}) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestOnGNOMETheFirstButtonDecidesNothingAndEveryKindHasABanner(t *testing.T) {
	gnome := features{buttons: true, gnomeShell: true}
	request := toDBus(Notification{Kind: Waiting, Request: "r1", Complete: true}, gnome)
	var keys []string
	for _, action := range request.Actions {
		keys = append(keys, action.Key)
	}
	if _, resident := request.Hints["resident"]; resident || !slices.Equal(keys, []string{"default", "open", "Allow", "Deny"}) {
		t.Errorf("the actions are %q, and resident is %t", keys, resident)
	}
	hints := toDBus(Notification{Kind: Finished}, gnome).Hints
	if hints["urgency"].Value() != byte(notify.UrgencyNormal) || hints["suppress-sound"].Value() != true {
		t.Errorf("a finished turn has the hints %v", hints)
	}
}
