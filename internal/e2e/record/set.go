//go:build e2e

package main

import (
	"fmt"
	"image"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"perch/internal/base/environ"
	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
)

// The part of the screen that is filmed. A README shrinks anything wider until its text is hard to read.
const width, height = 1240, 810

const theme = `
border.width: 1
padding.height: 4
window.handle.width: 0
window.client.padding.width: 0
window.client.padding.height: 0
window.label.text.justify: center
*.border.color: #3C4654
*.title.separator.color: #252B33
*.title.bg: flat solid
*.title.bg.color: #252B33
*.label.bg: parentrelative
*.button.*.bg: parentrelative
*.text.color: #9AA3AF
*.image.color: #9AA3AF
`

// dress gives the desktop a quiet dark look, and keeps windows within the frame.
func dress(t await.T, d *desktop.Desktop) {
	write := func(path, content string) {
		d.Run("sh", "-c", `mkdir -p "$(dirname "$0")" && printf %s "$1" >"$0"`, path, content)
	}
	write(".themes/Quiet/openbox-3/themerc", theme)
	write(".config/openbox/rc.xml", strings.NewReplacer(
		"<name>Clearlooks<", "<name>Quiet<", "<titleLayout>NLIMC<", "<titleLayout>LC<", "<weight>bold<", "<weight>normal<",
		"<right>0<", fmt.Sprintf("<right>%d<", desktop.Width-width), "<bottom>0<", fmt.Sprintf("<bottom>%d<", desktop.Height-height),
	).Replace(d.Run("cat", "/etc/xdg/openbox/rc.xml")))
	d.Run("openbox", "--reconfigure")
	write(".config/gtk-3.0/gtk.css", "* { background: #0C0E11; border-color: #0C0E11; }")
	d.StartTray()

	x, err := xgb.NewConnDisplay(environ.Get(d.Env(), "DISPLAY"))
	await.Must(t, err)
	defer x.Close()
	root := xproto.Setup(x).DefaultScreen(x).Root
	const wallpaper = 0x2D3440
	xproto.ChangeWindowAttributes(x, root, xproto.CwBackPixel, []uint32{wallpaper})
	await.Must(t, xproto.ClearAreaChecked(x, false, root, 0, 0, 0, 0).Check())
}

// drawPointer adds what a capture of the screen leaves out. A click is a ring around its tip.
func drawPointer(picture *image.RGBA, tip image.Point, ring int) {
	const arrow = `#
##
#.#
#..#
#...#
#....#
#.....#
#......#
#.......#
#........#
#.........#
#..........#
#......#####
#...#..#
#..# #..#
#.#  #..#
##    #..#
      #..#
       ##`
	for p := range points(image.Rect(-ring, -ring, ring, ring)) {
		if far := p.X*p.X + p.Y*p.Y; far < ring*ring && far >= (ring-3)*(ring-3) {
			picture.SetRGBA(tip.X+p.X, tip.Y+p.Y, rgb(blue))
		}
	}
	for y, row := range strings.Split(arrow, "\n") {
		for x, dot := range row {
			if colour, drawn := map[rune]uint32{'#': 0x000000, '.': 0xFFFFFF}[dot]; drawn {
				picture.SetRGBA(tip.X+x, tip.Y+y, rgb(colour))
			}
		}
	}
}
