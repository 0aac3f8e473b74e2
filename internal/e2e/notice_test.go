//go:build e2e

package e2e

import (
	"testing"

	"perch/internal/e2e/rig"
)

func TestAProgramsNoticeGivesAMarkAndOneNotification(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	for name, c := range map[string]struct{ prints, tail, body string }{
		"osc9":   {`\033]9;<b>Built</b>\007`, "<b>Built</b>", "&lt;b&gt;Built&lt;/b&gt;"},
		"osc777": {`\033]777;notify;Tests;All pass\007`, "Tests · All pass", "Tests · All pass"},
		"bell":   {`\007`, "Rang the bell", "Rang the bell"},
	} {
		s := r.Exec(name, "sh", "-c", `for i in $(seq 500); do printf "$0"; done; exec cat`, c.prints)
		awaitTail(s, rig.Finished, c.tail)
		if got := r.Desktop.AwaitNotice(c.body); got.Title != name {
			t.Errorf("got %+v", got)
		}
	}
	r.Exec("last words", "printf", `\033]9;Deployed\007`)
	r.Desktop.AwaitNotice("Deployed")

	progress := r.Exec("progress", "sh", "-c", `printf '\033]9;4;1;50\007half'; exec cat`)
	progress.AwaitText("half")
	expectNoMoreNotices(t, r, 4)
	progress.Await(rig.Idle)
}
