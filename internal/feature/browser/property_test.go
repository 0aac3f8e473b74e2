package browser

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
)

// step does one thing that the user, an agent or bad luck might. Names tell whose page it is.
func (r *rig) step(random *rand.Rand) {
	session := []string{"a", "b"}[random.IntN(2)]
	name := fmt.Sprint(session, random.IntN(5))
	onPage := func(change func(*desk, page)) {
		r.user(func(d *desk) {
			if p := d.at(name); p != nil {
				change(d, *p)
			}
		})
	}
	switch random.IntN(16) {
	case 0, 1, 2, 3:
		r.open(session, Link{Pin: random.IntN(4) == 0, Quiet: random.IntN(2) == 0}, name)
	case 4:
		r.must(r.OfferPin(session, site+name, ""))
	case 5:
		_ = r.Raise(session, r.id(session, name))
	case 6:
		_ = r.SetPinned(session, r.id(session, name), random.IntN(2) == 0)
	case 7:
		_ = r.Close(session, r.id(session, name))
	case 8:
		r.Select(session)
	case 9:
		onPage(func(d *desk, p page) { d.remove(func(other page) bool { return other.Target == p.Target }) })
	case 10:
		onPage(func(d *desk, p page) { d.remove(func(other page) bool { return other.window == p.window }) })
	case 11:
		r.user(func(d *desk) {
			random.Shuffle(len(d.tabs), func(i, j int) { d.tabs[i], d.tabs[j] = d.tabs[j], d.tabs[i] })
		})
	case 12:
		onPage(func(d *desk, p page) {
			d.add(d.tabbedWindow(), fmt.Sprint(site, session, "-", d.serial)).Opener = p.Target
		})
	case 13:
		r.Suspend([]string{session})
		r.Suspend(nil)
	case 14:
		r.settle()
		r.fake.do(func() {
			if r.fake.conn != nil {
				r.fake.conn.Close()
			}
		})
	case 15:
		r.settle()
		before := urls(r.Tabs().Get())
		r.restart("a", "b")
		if after := urls(r.Tabs().Get()); !maps.EqualFunc(before, after, slices.Equal) {
			r.t.Fatalf("a restart turned %v into %v", before, after)
		}
	}
}

func urls(tabs map[string][]Tab) map[string][]string {
	urls := map[string][]string{}
	for session, list := range tabs {
		for _, tab := range list {
			urls[session] = append(urls[session], fmt.Sprint(tab.URL, tab.Pinned))
		}
	}
	return urls
}

// disagreement returns how the lists and the browser differ, if they do.
func disagreement(tabs map[string][]Tab, d *desk) string {
	owner := func(url string) string { return url[len(site):][:1] }
	var open int
	for session, list := range tabs {
		strips := map[windowID][]string{}
		for i, tab := range list {
			p := d.at(tab.URL[len(site):])
			switch {
			case owner(tab.URL) != session:
				return tab.URL + " is listed for " + session
			case slices.ContainsFunc(list[:i], func(other Tab) bool { return other.URL == tab.URL }):
				return tab.URL + " is listed twice"
			case tab.Open != (p != nil):
				return tab.URL + " is wrong about being open"
			case !tab.Open:
				continue
			case d.find(func(other page) bool { return other.window == p.window && owner(other.URL) != session }) != nil:
				return tab.URL + " shares a window with another session's"
			case !tab.Pinned && d.apps[p.window]:
				return tab.URL + " is unpinned in an app window"
			case !tab.Pinned:
				strips[p.window] = append(strips[p.window], tab.URL)
			}
			open++
		}
		for _, listed := range strips {
			place := func(url string) int { return slices.IndexFunc(d.tabs, func(p page) bool { return p.URL == url }) }
			if len(strips) > 1 || !slices.IsSortedFunc(listed, func(a, b string) int { return place(a) - place(b) }) {
				return session + "'s tabs are not those of one window, in order"
			}
		}
	}
	if open != len(d.tabs) {
		return "the browser has a page that no list has"
	}
	return ""
}

func TestListsAndWindowsAgreeWhateverHappens(t *testing.T) {
	for seed := range uint64(50) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			withRig(t, func(r *rig) {
				random := rand.New(rand.NewPCG(seed, 0))
				for i := range 60 {
					r.step(random)
					synctest.Wait()
					if random.IntN(2) == 0 {
						continue // the next step meets this one's timers still running
					}
					r.settle()
					var failure string
					r.fake.do(func() {
						failure = disagreement(r.Tabs().Get(), &r.fake.desk)
						if failure != "" {
							failure += " in " + r.fake.String()
						}
					})
					if failure != "" {
						r.t.Fatalf("after step %d: %s", i, failure)
					}
				}
			})
		})
	}
}
