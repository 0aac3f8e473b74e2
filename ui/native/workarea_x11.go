//go:build !ci && !darwin && !windows

package native

import (
	"image"
	"strconv"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/jezek/xgb"
)

// workArea is what panels leave of a monitor. glfw's answer ignores them all until GNOME first switches
// workspace, and takes a panel on one monitor to be on every one.
func workArea(_ *glfw.Monitor, monitor image.Rectangle) image.Rectangle {
	d := connected
	if d.tiling != nil {
		return d.tiling.workArea(monitor)
	}
	workspace := int(d.number(d.root, "_NET_CURRENT_DESKTOP"))
	areas := d.rectangles("_GTK_WORKAREAS_D" + strconv.Itoa(workspace)) // one for each monitor
	if spanning := d.rectangles("_NET_WORKAREA"); workspace < len(spanning) {
		areas = append(areas, spanning[workspace])
	}
	for _, area := range areas {
		if area.Overlaps(monitor) {
			return area.Intersect(monitor)
		}
	}
	return monitor
}

func (d *Desktop) rectangles(property string) (list []image.Rectangle) {
	for data := d.property(d.root, property); len(data) >= 16; data = data[16:] {
		field := func(i int) int { return int(int32(xgb.Get32(data[4*i:]))) }
		list = append(list, image.Rect(0, 0, field(2), field(3)).Add(image.Pt(field(0), field(1))))
	}
	return list
}
