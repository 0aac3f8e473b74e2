package browser

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// backend is the windows of a pretend Chromium. Like the real one, it puts a new tab
// in the tabbed window that was active last.
type desk struct {
	// tabs are in the order of their windows' strips.
	tabs       []page
	apps       map[windowID]bool
	states     map[windowID]windowState
	lastActive windowID
	// focused is zero while the keyboard is outside the browser.
	focused windowID
	serial  int
	// loads are the URLs that were ever asked for.
	loads []string
}

func (d *desk) newWindow() windowID {
	d.serial++
	return windowID(d.serial)
}

func (d *desk) add(window windowID, url string) *page {
	d.serial++
	d.loads = append(d.loads, url)
	d.tabs = append(d.tabs, page{window: window, targetInfo: targetInfo{
		targetRef: targetRef{targetID(fmt.Sprint("t", d.serial))}, URL: url, Title: "Title of " + url,
	}})
	return &d.tabs[len(d.tabs)-1]
}

func (d *desk) find(matches func(page) bool) *page {
	if i := slices.IndexFunc(d.tabs, matches); i >= 0 {
		return &d.tabs[i]
	}
	return nil
}

func (d *desk) at(name string) *page { return d.find(func(p page) bool { return p.URL == site+name }) }

func (d *desk) remove(matches func(page) bool) { d.tabs = slices.DeleteFunc(d.tabs, matches) }

func (d *desk) activate(window windowID) {
	d.focused, d.states[window] = window, normal
	if !d.apps[window] {
		d.lastActive = window
	}
}

// tabbedWindow returns where a new tab goes.
func (d *desk) tabbedWindow() windowID {
	for _, lastOnly := range []bool{true, false} {
		if p := d.find(func(p page) bool { return !d.apps[p.window] && (!lastOnly || p.window == d.lastActive) }); p != nil {
			return p.window
		}
	}
	return d.newWindow()
}

func (d *desk) pages() []page {
	pages, counts := slices.Clone(d.tabs), map[windowID]int{}
	for i, p := range pages {
		pages[i].Strip.Index = counts[p.window]
		counts[p.window]++
	}
	return pages
}

// String gives the windows from the oldest, with ! before an app's and _ before one that is put away.
func (d *desk) String() string {
	var windows []string
	for window := range windowID(d.serial + 1) {
		var names []string
		for _, p := range d.tabs {
			if p.window == window {
				names = append(names, strings.TrimPrefix(p.URL, site))
			}
		}
		text := "[" + strings.Join(names, " ") + "]"
		if d.apps[window] {
			text = "!" + text
		}
		if d.states[window] == minimized {
			text = "_" + text
		}
		if len(names) > 0 {
			windows = append(windows, text)
		}
	}
	return strings.Join(windows, " ")
}

// fakeChromium is a launcher whose browser speaks the protocol over an in-memory pipe.
type fakeChromium struct {
	mu sync.Mutex // guards the fields below
	desk
	conn            net.Conn // nil unless it runs
	starts          int
	frozen, inUse   bool
	quits           bool
	closeSignIn     context.CancelFunc
	signInArguments []string
}

func (f *fakeChromium) do(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *fakeChromium) control(ctx context.Context, profile string) (io.ReadWriteCloser, func() error, error) {
	ours, theirs := net.Pipe()
	ended := make(chan struct{})
	var err error
	f.do(func() {
		f.starts++
		f.conn, f.tabs, f.apps, f.states = theirs, nil, map[windowID]bool{}, map[windowID]windowState{}
		if f.inUse {
			err = errors.Join(os.MkdirAll(profile, 0o700), os.WriteFile(filepath.Join(profile, profileLock), nil, 0o600))
		}
		if f.inUse || f.quits {
			theirs.Close()
		}
	})
	context.AfterFunc(ctx, func() { theirs.Close() })
	go func() {
		defer close(ended)
		f.serve(theirs)
		f.do(func() { f.conn, f.tabs = nil, nil })
	}()
	return ours, func() error { <-ended; return nil }, err
}

func (f *fakeChromium) start(ctx context.Context, _ string, args ...string) (func() error, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if url, isApp := strings.CutPrefix(args[0], "--app="); isApp {
		window := f.newWindow()
		f.apps[window] = true
		f.activate(f.add(window, url).window)
		return func() error { return nil }, nil
	}
	if f.conn != nil {
		return nil, errors.New("the sign-in window would join the controlled browser")
	}
	ctx, f.closeSignIn = context.WithCancel(ctx)
	f.signInArguments = args
	return func() error { <-ctx.Done(); return ctx.Err() }, nil
}

func (f *fakeChromium) serve(conn net.Conn) {
	defer conn.Close()
	for from := bufio.NewReader(conn); ; {
		data, err := from.ReadBytes(0)
		var call message
		if err != nil || json.Unmarshal(data[:len(data)-1], &call) != nil {
			return
		}
		var frozen bool
		reply := message{ID: call.ID}
		f.do(func() {
			frozen = f.frozen
			if !frozen {
				reply.Result, reply.Error = f.answer(call)
			}
		})
		if frozen {
			continue
		}
		if _, err := conn.Write(append(encode(reply), 0)); err != nil || call.Method == string(closeBrowser) {
			return
		}
	}
}

func encode[T any](value T) []byte {
	data, _ := json.Marshal(value)
	return data
}

func decode[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

func (d *desk) answer(call message) (json.RawMessage, *protocolError) {
	target := decode[targetRef](call.Params).Target
	isTarget := func(p page) bool { return p.Target == target }
	tab := d.find(isTarget)
	if target != "" && tab == nil {
		return nil, &protocolError{"No target with given id found"}
	}
	switch call.Method {
	case string(getTargets):
		var list targetList
		for _, p := range d.pages() {
			list.Targets = append(list.Targets, p.targetInfo)
		}
		return encode(list), nil
	case string(createTarget):
		what, window := decode[creation](call.Params), d.tabbedWindow()
		if what.NewWindow {
			window = d.newWindow()
			d.states[window] = what.State
		}
		if !what.Background {
			d.activate(window)
		}
		return encode(d.add(window, what.URL).targetRef), nil
	case string(getWindow):
		return encode(windowBounds{tab.window, bounds{State: d.states[tab.window]}}), nil
	case string(activateTarget):
		d.activate(tab.window)
	case string(closeTarget):
		d.remove(isTarget)
	case string(setWindowBounds):
		if to := decode[windowBounds](call.Params); to.Bounds.State == normal {
			d.activate(to.Window)
		} else if to.Bounds.State == minimized {
			d.states[to.Window] = minimized
		}
	case string(getScreens):
		return nil, &protocolError{"'Emulation.getScreenInfos' wasn't found"}
	}
	return encode(none{}), nil
}
