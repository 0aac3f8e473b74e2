//go:build unix

package sway

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

// The requests and events that a Strip uses, by their interfaces.
const (
	compositorCreateSurface      = 0
	surfaceAttach, surfaceCommit = 1, 6
	shmCreatePool                = 0
	poolCreateBuffer             = 0
	outputName                   = 4

	shellGetLayerSurface = 0

	layerSetSize, layerSetAnchor, layerSetExclusiveZone, layerAckConfigure = 0, 1, 2, 6
	layerConfigure                                                         = 0
)

// Strip keeps windows away from one side of a monitor, as a bar does: it is an invisible
// layer surface with an exclusive zone. Unlike a gap, it goes with the process, even at a crash.
type Strip struct {
	w              *wayland
	surface, layer object
}

// Reserve returns once the strip is in force. Whenever its height changes after that,
// as when a bar comes or goes, it calls changed on another goroutine.
func Reserve(output string, right bool, width int, changed func()) (*Strip, error) {
	w, err := dialWayland()
	if err != nil {
		return nil, err
	}
	s := &Strip{w: w}
	if err := errors.Join(w.conn.SetDeadline(time.Now().Add(timeout)), s.create(output, right, uint32(width)), w.conn.SetDeadline(time.Time{})); err != nil {
		s.Close()
		return nil, err
	}
	go func() {
		for e, err := w.read(); err == nil; e, err = w.read() {
			if s.acknowledge(e) {
				changed()
			}
		}
	}()
	return s, nil
}

// Close gives the room back.
func (s *Strip) Close() { s.w.conn.Close() }

func (s *Strip) create(output string, right bool, width uint32) error {
	const shell = "zwlr_layer_shell_v1"
	w := s.w
	g, err := w.globals("wl_compositor", "wl_shm", shell)
	if err != nil {
		return err
	}
	monitor, err := findOutput(g, output)
	if err != nil {
		return err
	}
	const top, bottom, left = 1, 2, 4
	const background = 0 // the layer that gets its room last, so that bars keep their length
	side := uint32(left)
	if right {
		side *= 2
	}
	compositor, layers := g.bind("wl_compositor", 0, 1), g.bind(shell, 0, 1)
	s.surface, s.layer = w.next(), w.next()
	w.send(compositor, compositorCreateSurface, s.surface)
	w.send(layers, shellGetLayerSurface, append([]uint32{s.layer, s.surface, monitor, background}, words("perch")...)...)
	w.send(s.layer, layerSetSize, 1, 0)
	w.send(s.layer, layerSetAnchor, top|bottom|side)
	w.send(s.layer, layerSetExclusiveZone, width)
	w.send(s.surface, surfaceCommit)
	for configured := false; !configured; {
		e, err := w.read()
		if err != nil {
			return err
		}
		configured = s.acknowledge(e)
	}
	return s.show(g)
}

func findOutput(g globals, name string) (found object, err error) {
	const withNames = 4
	first := g.w.last + 1
	for i := range g.names["wl_output"] {
		g.bind("wl_output", i, withNames)
	}
	err = g.w.roundTrip(func(e event) {
		if e.from >= first && e.opcode == outputName && e.text(0) == name {
			found = e.from
		}
	})
	if err == nil && found == 0 {
		err = fmt.Errorf("the compositor has no monitor %s", name)
	}
	return found, err
}

// show gives the surface one transparent pixel, as one with no content reserves nothing.
func (s *Strip) show(g globals) error {
	const bytesPerPixel, argb = 4, 0
	pixel, err := os.CreateTemp(os.Getenv("XDG_RUNTIME_DIR"), "perch-")
	if err != nil {
		return err
	}
	defer pixel.Close()
	if err := errors.Join(os.Remove(pixel.Name()), pixel.Truncate(bytesPerPixel)); err != nil {
		return err
	}
	w, shm := s.w, g.bind("wl_shm", 0, 1)
	pool, buffer := w.next(), w.next()
	w.sendWith(syscall.UnixRights(int(pixel.Fd())), shm, shmCreatePool, pool, bytesPerPixel)
	w.send(pool, poolCreateBuffer, buffer, 0, 1, 1, bytesPerPixel, argb)
	w.send(s.surface, surfaceAttach, buffer, 0, 0)
	w.send(s.surface, surfaceCommit)
	return w.roundTrip(func(e event) { s.acknowledge(e) })
}

// acknowledge reports whether an event gave the surface a size.
func (s *Strip) acknowledge(e event) bool {
	if e.from != s.layer || e.opcode != layerConfigure {
		return false
	}
	s.w.send(s.layer, layerAckConfigure, e.number(0))
	return true
}
