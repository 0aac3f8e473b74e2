//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

// ownBrowser notes each link, and then tries to give it back, as a careless script might.
const ownBrowser = `#!/bin/sh
echo "$1" >>"$HOME/links"
"$HOME/perch/bin/perch" open --session login "$1" 2>>"$HOME/refusals"
exit 0
`

func TestAuthorizationLinksGoToTheUsersOwnBrowserOnce(t *testing.T) {
	t.Parallel()
	site := serveOrchard(t)
	r := rig.New(t, rig.Options{Desktop: &desktop.Options{NoBus: true}})
	r.Env = append(r.Env, "PERCH_BROWSER="+r.WriteFile("offline-chromium", offlineChromium), "BROWSER="+r.WriteFile("own-browser", ownBrowser))
	r.WriteFile("links", "")
	r.Launch()
	b := browsing{r, t, site}
	links := []string{site + "authorize?client_id=1&response_type=code", site + "login/device"}
	s := r.Exec("login", "bash", "-c", `"$BROWSER" "$0" && "$GH_BROWSER" "$1" && echo opened; cat`, links[0], links[1])
	s.AwaitText("opened")
	await.Until(t, "both links to be refused on their way back", func() bool {
		refusals, _ := os.ReadFile(filepath.Join(r.Home, "refusals"))
		return strings.Count(string(refusals), "led back to Perch") == 2
	})
	if got := b.read("links"); got != strings.Join(links, "\n")+"\n" || b.tabs(s) != "" {
		t.Errorf("the user's browser got %q, and the session lists %q", got, b.tabs(s))
	}
}

// snapChromium has a snap's one trait that matters here: it writes only under ~/snap, and otherwise exits 21.
const snapChromium = `#!/bin/sh
case "$1" in --user-data-dir="$HOME"/snap/chromium/common/*) exec "$HOME/offline-chromium" "$@" ;; esac
exit 21
`

func TestABrowserThatCannotStartGivesWayToASnap(t *testing.T) {
	t.Parallel()
	site := serveOrchard(t)
	r := rig.New(t, rig.Options{Desktop: &desktop.Options{NoBus: true}})
	r.WriteFile("offline-chromium", strings.Replace(offlineChromium, "exec chromium", "exec /usr/bin/chromium", 1))
	snaps := filepath.Dir(r.WriteFile("snap/bin/chromium", snapChromium))
	profile, err := os.ReadFile(filepath.Join(r.Home, ".bash_profile"))
	await.Must(t, err)
	r.WriteFile(".bash_profile", fmt.Sprintf("%sPATH='%s':$PATH\n", profile, snaps))
	r.Env = append(r.Env, "PERCH_BROWSER="+r.WriteFile("broken", "#!/bin/sh\nexit 21\n"))
	r.Launch()
	b := browsing{r, t, site}
	s := r.Exec("apples", "cat")
	b.open(s, "gala")
	b.awaitTabs(s, "gala")
	r.Desktop.Window(tabbedTitle("gala"))
}

func TestClaudesLoginOpensInTheUsersOwnBrowser(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{})
	r.Env = append(r.Env, "BROWSER="+r.WriteFile("own-browser", "#!/bin/sh\necho \"$1\" >>\"$HOME/links\"\n"))
	r.WriteFile("links", "")
	r.Launch()
	s := r.Claude("apples")
	s.Submit("/login")
	s.Answer("Select login method", "\r")
	await.Value(t, "the link to be opened", func() (string, bool) {
		links := browsing{Rig: r, tb: t}.read("links")
		return links, strings.Contains(links, "/oauth/authorize?")
	})
}
