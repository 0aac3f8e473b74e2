package native

import "image"

// wasLeaving judges from a pointer's last step whether its next would have taken it out of a window.
// There is no way out at the edge of the screen.
func wasLeaving(from, to image.Point, window, screen image.Rectangle) bool {
	const slowExit = 2 // the last pixels, where a step may have no direction
	next := to.Add(to.Sub(from).Mul(2))
	around := image.Rectangle{next, next.Add(image.Pt(1, 1))}.Inset(-slowExit)
	return !Within(around, screen).In(window)
}
