//go:build !darwin && !windows

package native

import (
	"errors"
	"slices"
	"unicode"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"perch/internal/feature/settings"
)

// GrabHotkey calls pressed whenever the chord is typed, in any program, until
// release is called. None of the three is for the UI thread.
func GrabHotkey(chord settings.Chord, pressed func()) (release func(), err error) {
	conn, err := xgb.NewConn() // its own, since the grab then ends with it
	if err != nil {
		return nil, err
	}
	g := &grab{conn: conn, root: xproto.Setup(conn).DefaultScreen(conn).Root, chord: chord}
	release = func() {
		g.drop()
		conn.Sync() // so that the same chord can be grabbed again at once
		conn.Close()
	}
	if err := g.take(); err != nil {
		release()
		return nil, err
	}
	go g.listen(pressed)
	return release, nil
}

type grab struct {
	conn  *xgb.Conn
	root  xproto.Window
	chord settings.Chord
	key   xproto.Keycode
}

func (g *grab) listen(pressed func()) {
	for {
		event, err := g.conn.WaitForEvent()
		switch event.(type) {
		case xproto.KeyPressEvent:
			pressed()
		case xproto.MappingNotifyEvent:
			_ = g.take() // a layout without the key leaves the grab where it was
		case nil:
			if err == nil {
				return
			}
		}
	}
}

// take grabs the key that now bears the chord's symbol.
func (g *grab) take() error {
	key, err := g.findKey()
	if err != nil || key == g.key {
		return err
	}
	g.drop()
	g.key = key
	// X counts Caps Lock and Num Lock as modifiers.
	for _, locks := range []uint16{0, xproto.ModMaskLock, xproto.ModMask2, xproto.ModMaskLock | xproto.ModMask2} {
		err := xproto.GrabKeyChecked(g.conn, false, g.root, g.modifiers()|locks, key, xproto.GrabModeAsync, xproto.GrabModeAsync).Check()
		if errors.As(err, new(xproto.AccessError)) {
			return errors.New("another program has taken it")
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (g *grab) drop() { xproto.UngrabKey(g.conn, xproto.GrabAny, g.root, xproto.ModMaskAny) }

func (g *grab) modifiers() (mask uint16) {
	c := g.chord
	for bit, held := range map[uint16]bool{
		xproto.ModMaskControl: c.Ctrl, xproto.ModMask1: c.Alt, xproto.ModMaskShift: c.Shift, xproto.ModMask4: c.Super,
	} {
		if held {
			mask |= bit
		}
	}
	return mask
}

func (g *grab) findKey() (xproto.Keycode, error) {
	const beforeF1 = 0xFFBD
	symbol := xproto.Keysym(unicode.ToLower(g.chord.Character))
	if symbol == 0 {
		symbol = xproto.Keysym(beforeF1 + g.chord.Function)
	}
	setup := xproto.Setup(g.conn)
	layout, err := xproto.GetKeyboardMapping(g.conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil || layout == nil {
		return 0, errors.Join(errors.New("the keyboard’s layout cannot be read"), err)
	}
	i := slices.Index(layout.Keysyms, symbol)
	if i < 0 {
		return 0, errors.New("the keyboard has no such key")
	}
	return setup.MinKeycode + xproto.Keycode(i/int(layout.KeysymsPerKeycode)), nil
}
