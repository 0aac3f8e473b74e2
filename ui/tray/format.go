package tray

import (
	"bytes"
	"encoding/binary"
	"image/png"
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

// iconFile is a badge in the format that this system's tray reads.
func iconFile(b present.Badge) ([]byte, error) {
	icon, err := drawBadge(b)
	if err != nil {
		return nil, err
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
