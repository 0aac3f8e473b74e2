package tray

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/png"
	"os"
	"runtime"
	"strings"

	"perch/ui/present"
)

// literal doubles the character that would otherwise mark a menu's access key and vanish.
func literal(system, label string) string {
	switch system {
	case "darwin":
		return label
	case "windows":
		return strings.ReplaceAll(label, "&", "&&")
	}
	return strings.ReplaceAll(label, "_", "__")
}

// iconFile is a badge in the format that this system's tray reads. The serial number tells it from those before.
func iconFile(b present.Badge, serial int) ([]byte, error) {
	icon, err := drawBadge(b)
	if err != nil {
		return nil, err
	}
	if strings.Contains(os.Getenv("XDG_CURRENT_DESKTOP"), "GNOME") {
		icon = inNewSize(icon, serial)
	}
	var file bytes.Buffer
	if err := png.Encode(&file, icon); err != nil {
		return nil, err
	}
	if runtime.GOOS == "windows" {
		return inICO(file.Bytes()), nil
	}
	return file.Bytes(), nil
}

// inNewSize pads an icon by up to a pixel each way, so that its size is not that of the three before it.
// While GNOME's extension loads an icon it drops any other of that size, and would keep the wrong colour for good.
func inNewSize(icon *image.RGBA, serial int) *image.RGBA {
	padded := image.NewRGBA(image.Rectangle{Max: icon.Rect.Max.Add(image.Pt(serial%2, serial/2%2))})
	draw.Draw(padded, icon.Rect, icon, image.Point{}, draw.Src)
	return padded
}

// inICO wraps a PNG as the only image of an ICO file.
func inICO(image []byte) []byte {
	const headerSize = 22
	file := []byte{
		0, 0, 1, 0, 1, 0, // an icon, with one image
		badgeSide, badgeSide, 0, 0, 1, 0, 32, 0, // no palette, one plane, 32 bits
	}
	file = binary.LittleEndian.AppendUint32(file, uint32(len(image)))
	file = binary.LittleEndian.AppendUint32(file, headerSize)
	return append(file, image...)
}
