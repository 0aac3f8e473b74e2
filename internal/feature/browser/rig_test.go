package browser

import (
	"context"
	"image"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"perch/persist"
)

const site = "https://orchard.test/"

// rig is a running Browser over a fake Chromium, on a fake clock.
type rig struct {
	*Browser
	t    *testing.T
	fake *fakeChromium
	home persist.Home
	stop func()

	// These are guarded by fake.mu.
	missing    error
	before     []candidate // tried ahead of the fake
	unreadable bool        // tabs.json is, on purpose
	leaveAlone bool
	fellBack   []string
	refocused  int
}

func withRig(t *testing.T, test func(*rig)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, fake: &fakeChromium{}, home: persist.HomeAt(t.TempDir())}
		r.launch("a", "b")
		defer func() { r.stop() }()
		test(r)
	})
}

// launch takes no sessions for a list that is unknown.
func (r *rig) launch(sessions ...string) {
	r.Browser = New(Config{
		Home: r.home, Log: slog.New(slog.DiscardHandler),
		Terminal:         func(string) image.Rectangle { return image.Rect(0, 0, 800, 600) },
		FollowsSelection: func() (on bool) { r.fake.do(func() { on = !r.leaveAlone }); return on },
		Fallback:         func(url string) error { r.fake.do(func() { r.fellBack = append(r.fellBack, url) }); return nil },
	})
	r.find = func() (found []candidate, err error) {
		r.fake.do(func() {
			found, err = append(slices.Clone(r.before), candidate{r.fake, "fake", filepath.Join(r.home.State, "browser")}), r.missing
		})
		return found, err
	}
	r.saved(r.Load(func(session string) bool { return sessions == nil || slices.Contains(sessions, session) }))
	running, stopRunning := context.WithCancel(context.Background())
	saving, stopSaving := context.WithCancel(context.Background())
	var group sync.WaitGroup
	group.Go(func() { r.Save(saving, r.saved) })
	group.Go(func() {
		defer stopSaving()
		r.Run(running, func(context.Context) { r.fake.do(func() { r.refocused++ }) })
	})
	r.stop = func() { stopRunning(); group.Wait() }
}

func (r *rig) saved(err error) {
	r.fake.do(func() {
		if !r.unreadable {
			r.must(err)
		}
	})
}

func (r *rig) restart(sessions ...string) {
	r.stop()
	r.launch(sessions...)
}

func (r *rig) must(err error) {
	if err != nil {
		r.t.Helper()
		r.t.Error(err)
	}
}

// settle lets every timer run out that a change sets off.
func (r *rig) settle() {
	time.Sleep(3*(pollEvery+settleAfter) + time.Millisecond)
	synctest.Wait()
}

func (r *rig) open(session string, link Link, names ...string) {
	r.t.Helper()
	for _, name := range names {
		link.URL = site + name
		r.must(r.Open(session, link))
		synctest.Wait()
	}
}

func (r *rig) turnTo(session string) {
	r.Select(session)
	synctest.Wait()
}

// user changes the browser behind Perch's back.
func (r *rig) user(change func(*desk)) {
	r.fake.do(func() { change(&r.fake.desk) })
	r.settle()
}

func (r *rig) closeWindowOf(name string) {
	r.user(func(d *desk) {
		window := d.at(name).window
		d.remove(func(p page) bool { return p.window == window })
	})
}

func (r *rig) crash() {
	r.fake.do(func() { r.fake.conn.Close() })
	synctest.Wait()
}

func (r *rig) id(session, name string) TabID {
	for _, tab := range r.Tabs().Get()[session] {
		if tab.URL == site+name {
			return tab.ID
		}
	}
	return 0
}

// spell gives tabs by their names, with ! before a pin and brackets round one that is only listed.
func spell(tabs []Tab) string {
	var words []string
	for _, tab := range tabs {
		word := strings.TrimPrefix(tab.URL, site)
		if tab.Pinned {
			word = "!" + word
		}
		if !tab.Open {
			word = "(" + word + ")"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// expect checks the lists of the sessions a and b, and the browser's windows.
func (r *rig) expect(a, b, windows string) {
	r.t.Helper()
	r.settle()
	got, want := [3]string{spell(r.Tabs().Get()["a"]), spell(r.Tabs().Get()["b"])}, [3]string{a, b, windows}
	r.fake.do(func() { got[2] = r.fake.String() })
	if got != want {
		r.t.Fatalf("\n got %q\nwant %q", got, want)
	}
}

// check looks at the fake and the rig's records.
func (r *rig) check(what string, holds func(*fakeChromium) bool) {
	r.t.Helper()
	var held bool
	r.fake.do(func() { held = holds(r.fake) })
	if !held {
		r.t.Fatalf("expected %s", what)
	}
}
