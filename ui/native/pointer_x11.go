//go:build !ci && !darwin && !windows

package native

import (
	"image"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"perch/internal/base/environ"
	"perch/ui/kit"
)

// How long a pointer may be still before it counts as gone.
const (
	lapseAtEdge = 500 * time.Millisecond
	lapseWithin = 6 * time.Second
)

// inferLeaving has a pointer that stops moving leave the window, and come back when it next stirs. XWayland
// often says nothing when the pointer crosses to a Wayland window, and goes on reporting its last position.
func inferLeaving(o *overlay) {
	if !environ.OnWayland() {
		return
	}
	v := viewport(o.window)
	p := &stillPointer{overlay: o, window: v}
	p.crossed = v.SetCursorEnterCallback(func(_ *glfw.Window, inside bool) {
		p.timer.Stop()
		p.inside, p.lapsed, p.known = inside, false, false
		p.crossed(v, inside)
		if inside { // glfw reports no move if it is back where it left
			p.timer.Start(lapseWithin, p.lapse)
		}
	})
	p.moved = v.SetCursorPosCallback(p.move)
	var clicked glfw.MouseButtonCallback
	clicked = v.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, modifiers glfw.ModifierKey) {
		p.stir()
		clicked(v, button, action, modifiers)
	})
	var scrolled glfw.ScrollCallback
	scrolled = v.SetScrollCallback(func(_ *glfw.Window, x, y float64) {
		p.stir()
		scrolled(v, x, y)
	})
}

type stillPointer struct {
	overlay *overlay
	window  *glfw.Window
	crossed glfw.CursorEnterCallback
	moved   glfw.CursorPosCallback
	timer   kit.Timer

	// inside is what the server has said, and lapsed that it is no longer believed.
	inside, lapsed bool
	at             image.Point
	known          bool // whether at is of this visit
}

func (p *stillPointer) move(_ *glfw.Window, x, y float64) {
	from, to := p.at, image.Pt(int(x), int(y))
	if !p.known {
		from = to
	}
	p.at, p.known = to, true
	p.comeBack()
	p.moved(p.window, x, y)
	p.timer.Start(lapseAtEdge, func() {
		frame := p.overlay.frame
		if wasLeaving(from.Add(frame.Min), to.Add(frame.Min), frame, p.overlay.desktop.screen()) {
			p.lapse()
		} else {
			p.timer.Start(lapseWithin-lapseAtEdge, p.lapse)
		}
	})
}

// stir is for input that says that the pointer is where it was last seen.
func (p *stillPointer) stir() {
	if p.comeBack() {
		p.moved(p.window, float64(p.at.X), float64(p.at.Y))
	}
	p.timer.Start(lapseWithin, p.lapse)
}

func (p *stillPointer) comeBack() (hadLapsed bool) {
	hadLapsed, p.lapsed = p.lapsed, false
	if hadLapsed {
		p.crossed(p.window, true)
	}
	return hadLapsed
}

func (p *stillPointer) lapse() {
	if p.inside && fyneRunning.Load() && p.window.GetMouseButton(glfw.MouseButtonLeft) == glfw.Release {
		p.lapsed = true
		p.crossed(p.window, false)
	}
}
