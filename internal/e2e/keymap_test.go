//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

// Keycodes, named for what a US keyboard has there.
const (
	escKey, backspaceKey, tabKey, returnKey, spaceKey     = 9, 22, 23, 36, 65
	ctrlKey, shiftKey, altKey, superKey, altGrKey         = 37, 50, 64, 133, 108
	capsKey, numLockKey, f12Key, insertKey, menuKey       = 66, 77, 96, 118, 135
	minusKey, equalKey, zeroKey, sixKey, slashKey, lsgKey = 20, 21, 19, 15, 61, 94
	padMinusKey, padPlusKey, padEnterKey                  = 82, 86, 104
)

// A chord is keycodes that are pressed in order, and released together.
type chord []byte

func span(first, last byte) (keys []byte) {
	for key := first; key <= last; key++ {
		keys = append(keys, key)
	}
	return keys
}

func holding(held chord, keys []byte, except ...byte) (chords []chord) {
	for _, key := range keys {
		if !slices.Contains(except, key) {
			chords = append(chords, append(slices.Clone(held), key))
		}
	}
	return chords
}

// keyboard presses keys by their place, so that only the keymap says what they mean.
type keyboard struct{ conn *xgb.Conn }

func newKeyboard(t *testing.T, r *rig.Rig) keyboard {
	k := keyboard{connectToDisplay(t, r)}
	await.Must(t, xtest.Init(k.conn))
	k.press(chord{shiftKey}) // X gives the test keyboard its own layout at its first key
	return k
}

func (k keyboard) press(chords ...chord) {
	var recent []byte
	for i, c := range chords {
		for _, key := range c {
			var delay uint32
			if i == 0 || slices.Contains(recent, key) { // glfw takes two presses of a key in one millisecond for one
				delay, recent = 1, nil
			}
			recent = append(recent, key)
			xtest.FakeInput(k.conn, xproto.KeyPress, key, delay, 0, 0, 0, 0)
		}
		for _, key := range slices.Backward(c) {
			xtest.FakeInput(k.conn, xproto.KeyRelease, key, 0, 0, 0, 0, 0)
		}
	}
	k.conn.Sync()
}

func setKeymap(r *rig.Rig, keymap string) {
	r.Desktop.Run("setxkbmap", append([]string{"-option", ""}, strings.Fields(keymap)...)...)
}

// keyLog is a terminal, of either make, whose program writes its input to a file.
type keyLog struct {
	window desktop.Window
	path   string
	read   int
}

// record returns what each chord sends. A space after each ends any dead key, and F12 parts them.
func (l *keyLog) record(t *testing.T, k keyboard, lock chord, chords []chord) []string {
	const separator = "\x1b[24~"
	l.window.Focus()
	var all []chord
	for _, c := range chords {
		all = append(all, c, chord{spaceKey}, chord{f12Key})
	}
	k.press(slices.Concat([]chord{lock}, all, []chord{lock})...)
	var sent string
	await.Value(t, fmt.Sprintf("%d keys to reach %v", len(chords), l.window), func() (int, bool) {
		data, err := os.ReadFile(l.path)
		await.Must(t, err)
		sent = string(data[l.read:])
		return strings.Count(sent, separator), strings.Count(sent, separator) == len(chords)
	})
	l.read += len(sent)
	return strings.Split(sent, separator)
}

func startXterm(t *testing.T, r *rig.Rig, modes string) *keyLog {
	path := r.WriteFile("xterm-keys", "")
	// The title is set last, to say that the modes are. The resources are those that a desktop's terminals go by.
	cmd := r.Command(t.Context(), "xterm", "-xrm", "*metaSendsEscape: true", "-xrm", "*backarrowKey: false", "-xrm", "*ptyInitialErase: false",
		"-xrm", "*omitTranslation: fullscreen,shift-fonts", "-xrm", "*utf8Title: true",
		"-e", "bash", "-c", `stty raw -echo; printf "$0"; exec cat >>"$1"`, modes+`\e]2;reference\a`, path)
	await.Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed as the test ends
	return &keyLog{window: r.Desktop.Window("reference"), path: path}
}

type keymapCase struct {
	keymap string
	lock   chord // pressed before and after
	chords []chord
	// starts is what xterm sends for the first few, to show that the keymap is in force.
	starts string
}

func compareWithXterm(t *testing.T, modes string, cases []keymapCase) {
	r := rig.Start(t, rig.Options{Desktop: &desktop.Options{NoTray: true, NoNotifications: true}, Env: []string{"LANG=C.UTF-8"}})
	terminal := startRecorder(t, r, modes)
	perch, xterm, k := &keyLog{window: terminal.Window, path: terminal.path}, startXterm(t, r, modes), newKeyboard(t, r)
	for _, c := range cases {
		setKeymap(r, c.keymap)
		want, got := xterm.record(t, k, c.lock, c.chords), perch.record(t, k, c.lock, c.chords)
		if all := strings.Join(want, ""); !strings.HasPrefix(all, c.starts) {
			t.Errorf("%s: xterm starts with %.20q, and not %q", c.keymap, all, c.starts)
		}
		for i, keys := range c.chords {
			if got[i] != want[i] {
				t.Errorf("%s, lock %v, keycodes %v: Perch sent %q, and xterm %q", c.keymap, c.lock, keys, got[i], want[i])
			}
		}
	}
}

var (
	letterKeys   = slices.Concat(span(24, 33), span(38, 46), span(52, 58))
	printingKeys = slices.Concat(span(24, 35), span(10, 21), span(38, 49), span(51, 61), []byte{lsgKey})
	keypadKeys   = slices.Concat(span(79, 91), []byte{63, padEnterKey, 106})
	movingKeys   = []byte{110, 111, 113, 114, 115, 116, 119}
	editingKeys  = []byte{escKey, backspaceKey, tabKey, returnKey, spaceKey}
	namedKeys    = slices.Concat(movingKeys, editingKeys, span(67, 76), []byte{95, 112, 117, insertKey, menuKey})
)

// sweep is every key that prints, with each modifier. Ctrl and the keys in sizing change the size of text.
func sweep(sizing ...byte) []chord {
	return slices.Concat(
		holding(nil, printingKeys), holding(chord{shiftKey}, printingKeys), holding(chord{ctrlKey}, printingKeys, sizing...),
		holding(chord{altKey}, printingKeys), holding(chord{altKey, shiftKey}, printingKeys),
		holding(chord{ctrlKey, altKey, shiftKey}, printingKeys),
	)
}

func keypadCases() []keymapCase {
	chords := slices.Concat(
		holding(nil, keypadKeys), holding(chord{altKey}, keypadKeys, padEnterKey), // a new line
		holding(chord{shiftKey}, keypadKeys, padEnterKey, 81, 89, 90),    // and scrolling, and pasting
		holding(chord{ctrlKey}, keypadKeys, padMinusKey, padPlusKey, 90), // sizing, and copying
	)
	return []keymapCase{{keymap: "us", chords: chords}, {keymap: "us", lock: chord{numLockKey}, starts: "7 ", chords: chords}, {keymap: "de", lock: chord{numLockKey}, chords: chords}}
}

func TestKeysAreWhatXtermSends(t *testing.T) {
	t.Parallel()
	altGr := slices.Concat(holding(chord{altGrKey}, printingKeys), holding(chord{ctrlKey, altGrKey}, span(16, 20)), holding(chord{altKey, altGrKey}, span(16, 20)))
	remapped := holding(nil, []byte{capsKey})
	compareWithXterm(t, "", append(keypadCases(), []keymapCase{
		{keymap: "us", chords: slices.Concat(
			sweep(minusKey, equalKey, zeroKey), holding(nil, namedKeys), holding(chord{ctrlKey}, namedKeys, insertKey),
			holding(chord{altKey}, namedKeys, escKey, tabKey, spaceKey, 70), // the window manager has those
			holding(chord{shiftKey}, slices.Concat(movingKeys, editingKeys), returnKey),
			holding(chord{ctrlKey, shiftKey}, []byte{minusKey, slashKey, spaceKey, 49, 51}),
		)},
		{keymap: "us", lock: chord{capsKey}, chords: slices.Concat(holding(chord{ctrlKey}, letterKeys), holding(chord{altKey}, letterKeys))},
		{keymap: "us -option caps:escape", starts: "\x1b ", chords: append(remapped, chord{altKey, capsKey}, chord{escKey})},
		{keymap: "us -option caps:swapescape", starts: "\x1b  A ", chords: append(remapped, chord{escKey}, chord{38}, chord{escKey})},
		{keymap: "us -option ctrl:swapcaps", starts: "\x11 ", chords: append(holding(chord{capsKey}, slices.Concat(letterKeys, movingKeys)), chord{ctrlKey}, chord{111}, chord{ctrlKey})},
		{keymap: "us -option altwin:swap_alt_win", starts: "\x1bq ", chords: holding(chord{superKey}, slices.Concat(letterKeys, movingKeys))},
		{keymap: "us(colemak)", starts: "\x7f ", chords: append(remapped, chord{ctrlKey, capsKey})},
		{keymap: "us(dvorak)", starts: "' , ", chords: sweep(zeroKey, 35, 48)},
		{keymap: "fr", starts: "a z ", chords: slices.Concat(sweep(sixKey, equalKey), altGr)},
		{keymap: "de", starts: "q w e r t z ", chords: slices.Concat(sweep(zeroKey, 35, slashKey), altGr)},
		{keymap: "de(neo)", starts: "… _ ", chords: slices.Concat(holding(chord{capsKey}, letterKeys), holding(chord{altGrKey}, letterKeys))},
		{keymap: "ru,us", starts: "й ", chords: slices.Concat(
			holding(nil, printingKeys), holding(chord{altKey}, printingKeys), holding(chord{ctrlKey}, printingKeys, minusKey, equalKey, zeroKey),
		)},
	}...))
}

func TestKeysAreWhatXtermSendsInApplicationModes(t *testing.T) {
	t.Parallel()
	compareWithXterm(t, `\e[?1h\e=`, append(keypadCases(), keymapCase{keymap: "us", chords: holding(nil, namedKeys)}))
}

func TestFieldsAndShortcutsFollowTheKeymap(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, rig.Options{Desktop: &desktop.Options{NoTray: true, NoNotifications: true}, Env: []string{"LANG=C.UTF-8"}})
	r.Perch("workspace", "add", r.Project("orchard"))
	terminal, k := startRecorder(t, r, ""), newKeyboard(t, r)
	const iKey, cKey, aKey, commaKey, padLeftKey = 31, 54, 38, 59, 83
	quickAdd := func(ctrl byte, chords ...chord) {
		k.press(chord{ctrl, shiftKey, iKey})
		r.Desktop.AwaitFocus("Quick add")
		k.press(chords...)
		r.Desktop.AwaitFocus(terminal.Title())
	}

	setKeymap(r, "us -option caps:escape")
	quickAdd(ctrlKey, chord{capsKey})

	setKeymap(r, "us -option ctrl:swapcaps")
	quickAdd(capsKey, chord{aKey}, chord{padLeftKey}, chord{cKey}, chord{returnKey})
	awaitCards(t, r, "ca:task:todo")

	// With no Latin layout xterm has no way to interrupt, so this goes beyond it.
	setKeymap(r, "ru")
	k.press(chord{ctrlKey, cKey}, chord{ctrlKey, 34})
	terminal.expect("\x03\x1b")
	k.press(chord{ctrlKey, shiftKey, commaKey})
	r.Desktop.AwaitFocus("Perch settings")
}
