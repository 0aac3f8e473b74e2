package native

import (
	"strings"

	"perch/internal/feature/settings"
)

// carbonKey returns the place of the chord's key on a US keyboard, which is how Carbon names keys.
func carbonKey(c settings.Chord) uint32 {
	const byCode = "ASDFHGZXCV_BQWERYT123465=97-80]OU[IP_LJ'K;_,/NM._ "
	if c.Character != 0 {
		return uint32(strings.IndexRune(byCode, c.Character))
	}
	return [...]uint32{0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D, 0x67, 0x6F}[c.Function-1]
}

func carbonModifiers(c settings.Chord) (mask uint32) {
	for bit, held := range map[uint32]bool{1 << 8: c.Super, 1 << 9: c.Shift, 1 << 11: c.Alt, 1 << 12: c.Ctrl} {
		if held {
			mask |= bit
		}
	}
	return mask
}
