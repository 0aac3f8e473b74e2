//go:build e2e

package main

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
)

// camera films in stop motion. Waiting is not filmed, so a busy machine does not make the film drag.
type camera struct {
	t       await.T
	desktop *desktop.Desktop
	film    film
	pointer image.Point
	// stills are PNG files, by name.
	stills map[string][]byte
}

const frameTime = 40 * time.Millisecond

func (c *camera) capture() *image.RGBA { return c.desktop.Capture(image.Rect(0, 0, width, height)) }

func (c *camera) shoot(d time.Duration, ring int) {
	picture := c.capture()
	drawPointer(picture, c.pointer, ring)
	c.film.add(picture, d)
}

// hold films what goes on for a while.
func (c *camera) hold(d time.Duration) {
	const interval = 200 * time.Millisecond
	ticks := time.NewTicker(interval)
	defer ticks.Stop()
	for range d / interval {
		c.shoot(interval, 0)
		<-ticks.C
	}
}

// settle waits until two looks, some frames apart, see the same.
func (c *camera) settle() {
	await.Until(c.t, "the screen to be still", func() bool {
		before := c.capture()
		return !await.Within(300*time.Millisecond, func() bool { return !bytes.Equal(before.Pix, c.capture().Pix) })
	})
}

func (c *camera) glide(to image.Point) {
	from, way := c.pointer, to.Sub(c.pointer)
	steps := 6 + int(math.Hypot(float64(way.X), float64(way.Y)))/70
	for step := 1; step <= steps; step++ {
		eased := (1 - math.Cos(math.Pi*float64(step)/float64(steps))) / 2
		c.pointer = from.Add(way.Mul(int(eased * 1000)).Div(1000))
		c.shoot(frameTime, 0)
	}
	// The real pointer goes straight there, or all that it passed over would light up.
	c.pointer = to
	c.desktop.Move(to)
	c.settle()
	c.shoot(5*frameTime, 0)
}

// press films a click without making it.
func (c *camera) press(at image.Point) {
	c.glide(at)
	for _, ring := range []int{9, 13, 17} {
		c.shoot(2*frameTime, ring)
	}
}

func (c *camera) click(at image.Point) {
	c.press(at)
	c.desktop.Click(at)
}

func (c *camera) doubleClick(at image.Point) {
	c.press(at)
	c.desktop.Run("xdotool", "click", "--repeat", "2", "--delay", "20", "1")
}

// still keeps a picture of an area, without the pointer.
func (c *camera) still(name string, area image.Rectangle) {
	var file bytes.Buffer
	await.Must(c.t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, c.desktop.Capture(area)))
	c.stills[name] = file.Bytes()
}

// find waits for a window to show at least one patch of a colour, and returns them all once it is still.
func (c *camera) find(what string, w desktop.Window, colour uint32, least image.Point) []image.Rectangle {
	c.t.Helper()
	look := func() ([]image.Rectangle, bool) {
		found := patches(w.Capture(), colour, least)
		return found, len(found) > 0
	}
	await.Value(c.t, what, look)
	c.settle()
	return await.Value(c.t, what, look)
}
