package browser

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"
)

func TestALinkGoesToItsSessionsWindowOnce(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{}, "gala")
		r.open("b", Link{}, "bosc", "gala")
		r.open("a", Link{}, "fuji")
		r.must(r.Open("a", Link{URL: "HTTPS://Orchard.test:443/gala"}))
		r.expect("gala fuji", "bosc gala", "[gala fuji] [bosc gala]")
		r.check("a's window to be raised", func(f *fakeChromium) bool { return f.focused == f.at("fuji").window })
	})
}

func TestALinkThatRedirectedIsRaisedUntilTheUserMovesOn(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{}, "short")
		r.user(func(d *desk) { d.at("short").URL = site + "long" })
		r.open("a", Link{}, "short")
		r.expect("long", "", "[long]")
		r.user(func(d *desk) { d.at("long").URL = site + "other" })
		r.open("a", Link{}, "short")
		r.expect("other short", "", "[other short]")
	})
}

func TestAQuietLinkNeverTakesTheKeyboard(t *testing.T) {
	withRig(t, func(r *rig) {
		r.turnTo("a")
		r.open("a", Link{Quiet: true}, "gala", "fuji", "gala")
		r.open("b", Link{Quiet: true}, "bosc", "anjou")
		r.open("a", Link{Quiet: true, Pin: true}, "review")
		r.expect("(!review) gala fuji", "bosc (anjou)", "[gala fuji] _[bosc]")
		r.check("the keyboard to stay, and nothing to load in vain", func(f *fakeChromium) bool {
			return f.focused == 0 && !slices.Contains(f.loads, site+"anjou")
		})
		r.turnTo("b")
		r.expect("(!review) gala fuji", "bosc anjou", "_[gala fuji] [bosc anjou]")
	})
}

func TestSelectingArrangesWindowsAndGivesTheKeyboardBack(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{}, "gala")
		r.open("a", Link{Pin: true}, "review")
		r.open("b", Link{}, "bosc")
		r.turnTo("b")
		r.expect("!review gala", "bosc", "_[gala] _![review] [bosc]")
		r.turnTo("a")
		r.turnTo("a") // as the keyboard comes back
		r.expect("!review gala", "bosc", "[gala] ![review] _[bosc]")
		r.fake.do(func() { r.leaveAlone = true })
		r.turnTo("b")
		r.expect("!review gala", "bosc", "[gala] ![review] _[bosc]")
		r.check("one refocus for each change", func(*fakeChromium) bool { return r.refocused == 2 })
	})
}

func TestAClosedWindowKeepsItsListAndStaysClosed(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{}, "gala", "fuji", "cox")
		r.user(func(d *desk) { d.remove(func(p page) bool { return p.URL == site+"fuji" }) })
		r.expect("gala cox", "", "[gala cox]")
		r.closeWindowOf("gala")
		r.check("the browser to end", func(f *fakeChromium) bool { return f.conn == nil })
		r.restart("a")
		r.turnTo("a")
		r.expect("(gala) (cox)", "", "")
		r.must(r.Raise("a", r.id("a", "cox")))
		r.expect("gala cox", "", "[gala cox]")
	})
}

func TestTabsComeBackWhenTheirSessionIsSelected(t *testing.T) {
	for name, interrupt := range map[string]func(*rig){"restart": func(r *rig) { r.restart("a", "b") }, "crash": (*rig).crash} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(r *rig) {
				r.open("a", Link{}, "gala", "fuji")
				r.open("a", Link{Pin: true}, "review")
				r.open("b", Link{}, "bosc")
				r.user(func(d *desk) { d.tabs[0], d.tabs[1] = d.tabs[1], d.tabs[0] })
				interrupt(r)
				r.open("a", Link{Quiet: true}, "cox")
				r.expect("(!review) (fuji) (gala) (cox)", "(bosc)", "")
				r.turnTo("a")
				r.expect("!review fuji gala cox", "(bosc)", "[fuji gala cox] ![review]")
			})
		})
	}
}

func TestABrowserThatKeepsCrashingWaitsToBeAskedFor(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{}, "gala")
		for range maxCrashes {
			r.crash()
			r.turnTo("a")
		}
		r.expect("(gala)", "", "")
		r.open("b", Link{}, "bosc")
		r.turnTo("a")
		r.expect("gala", "bosc", "_[bosc] [gala]")
	})
}

func TestAClosedSessionKeepsItsListWhileItCanBeReopened(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{}, "gala")
		r.open("b", Link{}, "bosc")
		r.Suspend([]string{"a"})
		r.turnTo("a")
		r.expect("(gala)", "bosc", "_[bosc]")
		r.Suspend(nil)
		r.turnTo("a")
		r.expect("gala", "bosc", "_[bosc] [gala]")
		r.restart("b")
		r.expect("", "(bosc)", "")
	})
}

func TestPinningMovesATabBetweenWindows(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{}, "gala", "fuji")
		fuji := r.id("a", "fuji")
		r.must(r.SetPinned("a", fuji, true))
		r.expect("!fuji gala", "", "[gala] ![fuji]")
		r.user(func(d *desk) { d.at("fuji").URL = site + "deeper" })
		r.expect("!fuji gala", "", "[gala] ![deeper]")
		r.must(r.SetPinned("a", fuji, false))
		r.expect("gala fuji", "", "[gala fuji]")
		r.open("a", Link{Pin: true}, "gala")
		r.CloseAll("a")
		r.expect("(!gala)", "", "")
		if err := r.Raise("a", fuji); !errors.Is(err, ErrNoTab) {
			r.t.Errorf("raising a closed tab: %v", err)
		}
	})
}

func TestAnOfferedPinOpensNothingAndStaysRemoved(t *testing.T) {
	withRig(t, func(r *rig) {
		offer := func() {
			for _, name := range []string{"closed", "unpinned", "kept"} {
				r.must(r.OfferPin("a", site+name, "#418\x1b[2J"))
			}
		}
		offer()
		offer()
		r.turnTo("a")
		r.expect("(!closed) (!unpinned) (!kept)", "", "")
		r.must(r.Close("a", r.id("a", "closed")))
		r.must(r.SetPinned("a", r.id("a", "unpinned"), false))
		r.restart("a")
		offer()
		r.expect("(!kept) (unpinned)", "", "")
		r.check("no browser to start", func(f *fakeChromium) bool { return f.starts == 0 })
		if title := r.Tabs().Get()["a"][0].Title; title != "#418[2J" {
			r.t.Errorf("the title is %q", title)
		}
	})
}

func TestALinkOutOfAPinComesHomeButAPopupStays(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{Pin: true}, "review")
		r.open("b", Link{}, "bosc")
		r.user(func(d *desk) {
			pin := d.at("review").Target
			popup := d.add(d.newWindow(), site+"login")
			popup.Opener, popup.Scripted, d.apps[popup.window] = pin, true, true
			d.add(d.tabbedWindow(), site+"diff").Opener = pin
		})
		r.expect("!review login diff", "bosc", "![review] _[bosc] ![login] [diff]")
		r.closeWindowOf("login")
		r.expect("!review diff", "bosc", "![review] _[bosc] [diff]")
	})
}

func TestTabsThatTheUserMakesOrMovesAreFollowed(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{}, "gala", "fuji")
		r.open("b", Link{}, "bosc")
		r.user(func(d *desk) {
			d.add(d.at("gala").window, "chrome://newtab/")
			d.add(d.newWindow(), site+"nobodys")
			d.at("fuji").window = d.at("bosc").window
			d.at("gala").Target = "unloaded"
		})
		r.expect("gala", "fuji bosc", "[gala chrome://newtab/] [fuji bosc] [nobodys]")
		r.user(func(d *desk) { d.tabs[3].URL = site + "typed" })
		r.expect("gala typed", "fuji bosc", "[gala typed] [fuji bosc] [nobodys]")
	})
}

func TestAFrozenBrowserLosesNoLinkAndIsKilledAtTheEnd(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{}, "gala")
		r.fake.do(func() { r.fake.frozen = true })
		r.open("a", Link{}, "fuji", "cox")
		time.Sleep(2 * requestTimeout)
		r.expect("gala (fuji) (cox)", "", "[gala]")
		if err := r.Err().Get(); !errors.Is(err, errFrozen) {
			r.t.Errorf("the fault is %v", err)
		}
		r.fake.do(func() { r.fake.frozen = false })
		time.Sleep(2 * requestTimeout)
		r.must(r.Err().Get())
		r.turnTo("a")
		r.expect("gala fuji cox", "", "[gala fuji cox]")

		r.fake.do(func() { r.fake.frozen = true })
		began := time.Now()
		r.stop()
		if time.Since(began) > finalPollTimeout+exitTimeout {
			r.t.Errorf("ending took %v", time.Since(began))
		}
	})
}

func TestAProfileInUseIsNamed(t *testing.T) {
	withRig(t, func(r *rig) {
		r.fake.do(func() { r.fake.inUse = true })
		r.open("a", Link{}, "gala")
		if err := r.Wait(r.t.Context()); !errors.Is(err, ErrProfileInUse) || !errors.Is(r.Err().Get(), ErrProfileInUse) {
			r.t.Errorf("got %v, with the fault %v", err, r.Err().Get())
		}
		r.fake.do(func() { r.fake.inUse = false })
		r.turnTo("a")
		r.expect("gala", "", "[gala]")
		r.must(r.Err().Get())
	})
}

func TestABrowserThatQuitsAtOnceIsNotBlamedOnAnother(t *testing.T) {
	withRig(t, func(r *rig) {
		r.fake.do(func() { r.fake.quits = true })
		r.open("a", Link{}, "gala")
		r.must(r.Wait(r.t.Context()))
		if err := r.Err().Get(); !errors.Is(err, errQuitAtOnce) {
			r.t.Errorf("got %v", err)
		}
		r.check("the default browser to get the link", func(*fakeChromium) bool { return slices.Equal(r.fellBack, []string{site + "gala"}) })
	})
}

func TestABrowserThatCannotStartGivesWayToTheNext(t *testing.T) {
	withRig(t, func(r *rig) {
		quitter, hanger := &fakeChromium{quits: true}, &fakeChromium{frozen: true}
		r.fake.do(func() { r.before = []candidate{{quitter, "quitter", r.t.TempDir()}, {hanger, "hanger", r.t.TempDir()}} })
		r.must(r.SignIn(site + "login"))
		r.must(r.Wait(r.t.Context()))
		r.check("signing in to use the one that works", func(f *fakeChromium) bool { return len(f.signInArguments) == 1 })
		r.fake.do(func() { r.fake.closeSignIn() })
		r.settle()
		r.open("a", Link{}, "gala")
		r.expect("gala", "", "[gala]")
		r.must(r.Err().Get())
		if quitter.starts != 1 || hanger.starts != 1 {
			r.t.Errorf("the broken ones were started %d and %d times", quitter.starts, hanger.starts)
		}
	})
}

func TestNoTabIsDroppedWhileTheSessionsAreUnknown(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{}, "gala")
		r.restart()
		r.open("b", Link{}, "bosc")
		r.restart("a", "b")
		r.expect("(gala)", "(bosc)", "")
	})
}

func TestTabsThatCouldNotBeReadAreKeptAndJoinTheNewOnes(t *testing.T) {
	withRig(t, func(r *rig) {
		r.open("a", Link{}, "gala", "fuji")
		r.open("b", Link{Pin: true}, "bosc")
		r.stop()
		path := filepath.Join(r.home.State, "tabs.json")
		whole, err := os.ReadFile(path)
		r.must(err)
		newer := regexp.MustCompile(`"version": ?1`).ReplaceAll(whole, []byte(`"version": 99`))
		r.must(os.WriteFile(path, newer, 0o600))
		r.unreadable = true
		r.launch("a", "b")
		r.open("a", Link{}, "cox", "gala")
		r.expect("cox gala", "", "[cox gala]")
		if now, _ := os.ReadFile(path); string(now) != string(newer) {
			r.t.Fatalf("the file became %s", now)
		}
		r.must(os.WriteFile(path, whole, 0o600))
		r.settle()
		r.restart("a", "b")
		r.expect("(cox) (gala) (fuji)", "(!bosc)", "")
	})
}

func TestWithNoBrowserLinksAreListedAndGoToTheDefaultOne(t *testing.T) {
	withRig(t, func(r *rig) {
		r.fake.do(func() { r.missing = ErrNotInstalled })
		r.open("a", Link{}, "gala")
		r.turnTo("a")
		r.open("a", Link{Quiet: true}, "fuji")
		r.open("b", Link{Quiet: true}, "bosc")
		r.fake.do(func() { r.missing = ErrNoDisplay })
		r.open("a", Link{}, "cox")
		r.expect("(gala) (fuji) (cox)", "(bosc)", "")
		r.check("two to open", func(*fakeChromium) bool { return slices.Equal(r.fellBack, []string{site + "gala", site + "fuji"}) })
		r.must(r.Err().Get())
	})
}

func TestSigningInBorrowsTheProfile(t *testing.T) {
	withRig(t, func(r *rig) {
		r.turnTo("a")
		r.open("a", Link{}, "gala")
		r.must(r.SignIn(site + "login"))
		r.must(r.Wait(r.t.Context()))
		r.check("the page to be passed", func(f *fakeChromium) bool { return slices.Equal(f.signInArguments, []string{site + "login"}) })
		r.open("a", Link{}, "fuji")
		if err := r.Wait(r.t.Context()); !errors.Is(err, ErrSigningIn) {
			r.t.Errorf("got %v", err)
		}
		r.expect("(gala) (fuji)", "", "")
		r.fake.do(func() { r.fake.closeSignIn() })
		r.expect("gala fuji", "", "[gala fuji]")
		r.must(r.Err().Get())
	})
}
