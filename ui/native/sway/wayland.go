//go:build unix

package sway

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
)

// object is the number of a Wayland object.
type object = uint32

// The requests and events of wl_display and wl_registry.
const (
	display object = 1

	displaySync, displayGetRegistry = 0, 1
	displayError                    = 0
	registryBind, registryGlobal    = 0, 0
)

// wayland is as much of a Wayland client as a Strip needs. After a failure it sends nothing, and read returns the cause.
type wayland struct {
	conn *net.UnixConn
	last object
	err  error
}

type event struct {
	from   object
	opcode uint16
	args   []byte
}

func dialWayland() (*wayland, error) {
	path := cmp.Or(os.Getenv("WAYLAND_DISPLAY"), "wayland-0")
	if !filepath.IsAbs(path) {
		path = filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), path)
	}
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path})
	return &wayland{conn: conn, last: display}, err
}

// next numbers a new object. They must be made in this order.
func (w *wayland) next() object {
	w.last++
	return w.last
}

func (w *wayland) send(to object, opcode uint16, args ...uint32) {
	w.sendWith(nil, to, opcode, args...)
}

// sendWith passes a control message too, which holds a file.
func (w *wayland) sendWith(control []byte, to object, opcode uint16, args ...uint32) {
	if w.err == nil {
		size := uint32(8 + 4*len(args))
		message, _ := binary.Append(nil, binary.NativeEndian, append([]uint32{to, size<<16 | uint32(opcode)}, args...))
		_, _, w.err = w.conn.WriteMsgUnix(message, control, nil)
	}
}

func (w *wayland) read() (event, error) {
	if w.err != nil {
		return event{}, w.err
	}
	var head [2]uint32
	if err := binary.Read(w.conn, binary.NativeEndian, &head); err != nil {
		return event{}, err
	}
	e := event{from: head[0], opcode: uint16(head[1]), args: make([]byte, max(head[1]>>16, 8)-8)}
	if _, err := io.ReadFull(w.conn, e.args); err != nil {
		return event{}, err
	}
	if e.from == display && e.opcode == displayError {
		return event{}, errors.New("the compositor objects: " + e.text(2))
	}
	return e, nil
}

// roundTrip passes handle every event that the requests so far have caused.
func (w *wayland) roundTrip(handle func(event)) error {
	done := w.next()
	w.send(display, displaySync, done)
	for {
		e, err := w.read()
		if err != nil || e.from == done {
			return err
		}
		handle(e)
	}
}

// globals are what the compositor offers: the numbers of each interface's instances.
type globals struct {
	w        *wayland
	registry object
	names    map[string][]uint32
}

func (w *wayland) globals(needed ...string) (globals, error) {
	g := globals{w: w, registry: w.next(), names: map[string][]uint32{}}
	w.send(display, displayGetRegistry, g.registry)
	err := w.roundTrip(func(e event) {
		if e.from == g.registry && e.opcode == registryGlobal {
			g.names[e.text(1)] = append(g.names[e.text(1)], e.number(0))
		}
	})
	for _, kind := range needed {
		if err == nil && len(g.names[kind]) == 0 {
			err = fmt.Errorf("the compositor has no %s", kind)
		}
	}
	return g, err
}

func (g globals) bind(kind string, instance int, version uint32) object {
	id := g.w.next()
	args := append([]uint32{g.names[kind][instance]}, words(kind)...)
	g.w.send(g.registry, registryBind, append(args, version, id)...)
	return id
}

// words encodes a string: its length with a final zero, and then its bytes padded to whole words.
func words(text string) []uint32 {
	padded := append([]byte(text), 0, 0, 0, 0)
	list := []uint32{uint32(len(text) + 1)}
	for i := 0; i <= len(text); i += 4 {
		list = append(list, binary.NativeEndian.Uint32(padded[i:]))
	}
	return list
}

// number is the argument at a word, or zero if the event is too short.
func (e event) number(word int) uint32 {
	if len(e.args) < 4*word+4 {
		return 0
	}
	return binary.NativeEndian.Uint32(e.args[4*word:])
}

// text is the string that starts at a word.
func (e event) text(word int) string {
	text, _, _ := bytes.Cut(e.args[min(4*word+4, len(e.args)):], []byte{0})
	return string(text)
}
