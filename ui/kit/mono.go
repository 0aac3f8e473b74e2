package kit

import (
	"encoding/binary"
	"slices"

	"fyne.io/fyne/v2"
)

// withRoomBelow returns a TrueType font that claims to reach further below its baseline.
// Fyne rounds the baseline down the line and then crops to the font's height, which
// in its monospaced font cuts off underscores: "rm a_b" would read "rm a b".
func withRoomBelow(font fyne.Resource) fyne.Resource {
	const (
		tableCount, firstTable = 4, 12
		tableSize, tableStart  = 16, 8
		descender              = 6 // in the hhea table
	)
	data := slices.Clone(font.Content())
	for i := range int(binary.BigEndian.Uint16(data[tableCount:])) {
		if table := data[firstTable+i*tableSize:]; string(table[:4]) == "hhea" {
			field := data[binary.BigEndian.Uint32(table[tableStart:])+descender:]
			binary.BigEndian.PutUint16(field, uint16(int16(binary.BigEndian.Uint16(field))*8/5))
		}
	}
	return fyne.NewStaticResource("roomy-"+font.Name(), data)
}
