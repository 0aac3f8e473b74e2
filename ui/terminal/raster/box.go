package raster

import (
	"cmp"
	"image"
	"math"
)

// A weight is how one arm of a box-drawing character is drawn.
type weight byte

const (
	none   weight = '.'
	light  weight = 'l'
	heavy  weight = 'H'
	double weight = '='
)

// boxArms gives the left, right, upper and lower arm of each character from U+2500, eight to a line.
const boxArms = "" +
	"ll.. HH.. ..ll ..HH ll.. HH.. ..ll ..HH " + // ─━│┃┄┅┆┇
	"ll.. HH.. ..ll ..HH .l.l .H.l .l.H .H.H " + // ┈┉┊┋┌┍┎┏
	"l..l H..l l..H H..H .ll. .Hl. .lH. .HH. " + // ┐┑┒┓└┕┖┗
	"l.l. H.l. l.H. H.H. .lll .Hll .lHl .llH " + // ┘┙┚┛├┝┞┟
	".lHH .HHl .HlH .HHH l.ll H.ll l.Hl l.lH " + // ┠┡┢┣┤┥┦┧
	"l.HH H.Hl H.lH H.HH ll.l Hl.l lH.l HH.l " + // ┨┩┪┫┬┭┮┯
	"ll.H Hl.H lH.H HH.H lll. Hll. lHl. HHl. " + // ┰┱┲┳┴┵┶┷
	"llH. HlH. lHH. HHH. llll Hlll lHll HHll " + // ┸┹┺┻┼┽┾┿
	"llHl lllH llHH HlHl lHHl HllH lHlH HHHl " + // ╀╁╂╃╄╅╆╇
	"HHlH HlHH lHHH HHHH ll.. HH.. ..ll ..HH " + // ╈╉╊╋╌╍╎╏
	"==.. ..== .=.l .l.= .=.= =..l l..= =..= " + // ═║╒╓╔╕╖╗
	".=l. .l=. .==. =.l. l.=. =.=. .=ll .l== " + // ╘╙╚╛╜╝╞╟
	".=== =.ll l.== =.== ==.l ll.= ==.= ==l. " + // ╠╡╢╣╤╥╦╧
	"ll=. ===. ==ll ll== ==== .l.l l..l l.l. " + // ╨╩╪╫╬╭╮╯
	".ll. .... .... .... l... ..l. .l.. ...l " + // ╰╱╲╳╴╵╶╷
	"H... ..H. .H.. ...H lH.. ..lH Hl.. ..Hl " //   ╸╹╺╻╼╽╾╿

type arms struct{ left, right, up, down weight }

func armsOf(r rune) arms {
	a := boxArms[(r-'─')*5:]
	return arms{weight(a[0]), weight(a[1]), weight(a[2]), weight(a[3])}
}

func (p pen) box(r rune) {
	a := armsOf(r)
	switch {
	case r >= '╭' && r <= '╰':
		p.arc(a)
	case r >= '╱' && r <= '╳':
		p.diagonals(r != '╲', r != '╱')
	default:
		p.lines(a)
	}
	switch {
	case r >= '┄' && r <= '┇':
		p.dash(3, a.left != none)
	case r >= '┈' && r <= '┋':
		p.dash(4, a.left != none)
	case r >= '╌' && r <= '╏':
		p.dash(2, a.left != none)
	}
}

func (p pen) thickness(w weight) int {
	switch w {
	case light:
		return p.Stroke
	case heavy:
		return 2 * p.Stroke
	case double:
		return 3 * p.Stroke
	}
	return 0
}

// centred returns where a line of some thickness starts and ends across a side of the cell.
func centred(side, thickness int) (from, to int) {
	from = (side - thickness) / 2
	return from, from + thickness
}

// lines draws double arms as thick ones and then hollows them, which makes every corner meet.
func (p pen) lines(a arms) {
	acrossX := max(p.thickness(a.up), p.thickness(a.down))
	acrossY := max(p.thickness(a.left), p.thickness(a.right))
	weights := [...]weight{a.left, a.right, a.up, a.down}
	var rects [len(weights)]image.Rectangle
	for i, w := range weights {
		t := p.thickness(w)
		x0, x1 := centred(p.Width, t)
		y0, y1 := centred(p.Height, t)
		jointX0, jointX1 := centred(p.Width, cmp.Or(acrossX, t))
		jointY0, jointY1 := centred(p.Height, cmp.Or(acrossY, t))
		rects[i] = [...]image.Rectangle{
			image.Rect(0, y0, jointX1, y1), image.Rect(jointX0, y0, p.Width, y1),
			image.Rect(x0, 0, x1, jointY1), image.Rect(x0, jointY0, x1, p.Height),
		}[i]
		p.tint(rects[i], 0xFF)
	}
	for i, w := range weights {
		if w == double {
			// Reaching past the cell's edge keeps the end of the arm open.
			out := [...]image.Point{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}}[i].Mul(p.Stroke)
			arm := rects[i].Union(rects[i].Add(out))
			if weights[i^1] == double {
				arm = arm.Union(rects[i^1])
			}
			p.tint(arm.Inset(p.Stroke), 0)
		}
	}
	for i, w := range weights {
		if opposite := weights[i^1]; w == light && opposite == light {
			p.tint(rects[i], 0xFF) // a single line runs unbroken through a double one
		}
	}
}

// dash cuts a line into n dashes.
func (p pen) dash(n int, horizontal bool) {
	for i := 1; i <= n; i++ {
		gap := p.Rect
		if horizontal {
			gap.Max.X = i * p.Width / n
			gap.Min.X = gap.Max.X - max(p.Width/n/3, 1)
		} else {
			gap.Max.Y = i * p.Height / n
			gap.Min.Y = gap.Max.Y - max(p.Height/n/3, 1)
		}
		p.tint(gap, 0)
	}
}

func (p pen) arc(a arms) {
	half := float64(p.Stroke) / 2
	x0, _ := centred(p.Width, p.Stroke)
	y0, _ := centred(p.Height, p.Stroke)
	radius := float64(x0) - half
	p.shade(func(x, y float64) bool {
		// Measured from where the arms cross, towards their ends.
		x, y = x-float64(x0)-half, y-float64(y0)-half
		if a.left != none {
			x = -x
		}
		if a.up != none {
			y = -y
		}
		return math.Abs(math.Hypot(max(radius-x, 0), max(radius-y, 0))-radius) <= half
	})
}

func (p pen) diagonals(rising, falling bool) {
	w, h := float64(p.Width), float64(p.Height)
	reach := 0.6 * float64(p.Stroke) * math.Hypot(w, h)
	p.shade(func(x, y float64) bool {
		return rising && math.Abs(x*h+y*w-w*h) <= reach || falling && math.Abs(x*h-y*w) <= reach
	})
}
