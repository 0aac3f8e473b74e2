package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"perch/ui/glyph"
	"perch/ui/present"
)

// Token names a colour by its use. Widgets keep tokens, not colours, and so follow the system's theme.
type Token = fyne.ThemeColorName

// The surfaces.
const (
	Clear       Token = "perch.clear"
	Background  Token = "perch.ground"
	Tile        Token = "perch.tile"
	Hovered     Token = "perch.hovered"
	Selected    Token = "perch.selected"
	Line        Token = "perch.line"
	Border      Token = "perch.border"
	Terminal    Token = "perch.terminal"
	WaitingTile Token = "perch.waitingTile"
	WaitingLit  Token = "perch.waitingLit"
	Added       Token = "perch.added"
	Removed     Token = "perch.removed"
	Pill        Token = "perch.pill"
)

// The inks. Hue means state and nothing else.
const (
	Ink      Token = "perch.ink"
	Muted    Token = "perch.muted"
	Waiting  Token = "perch.waiting"
	Working  Token = "perch.working"
	Finished Token = "perch.finished"
	Failed   Token = "perch.failed"
	PillInk  Token = "perch.pillInk"
)

// The inks of code, which is the one place where hue means something else.
const (
	CodeKeyword Token = "perch.codeKeyword"
	CodeName    Token = "perch.codeName"
	CodeString  Token = "perch.codeString"
	CodeNumber  Token = "perch.codeNumber"
)

// The colours for marks and bars, too faint for text.
const (
	Amber Token = "perch.amber"
	Idle  Token = "perch.idle"
)

// The sizes of text.
const (
	NameSize float32 = 13
	TailSize float32 = 12
	ChipSize float32 = 11
)

// Color returns a token's colour in the theme now in use.
func Color(t Token) color.Color {
	return Theme{}.Color(t, fyne.CurrentApp().Settings().ThemeVariant())
}

// ToneColor returns the token for a tone's bar and mark.
func ToneColor(t present.Tone) Token {
	return [present.Tones]Token{Amber, Working, Finished, Failed, Muted, Idle, Idle, Muted}[t]
}

// ToneInk returns the token for text in a tone.
func ToneInk(t present.Tone) Token {
	return [present.Tones]Token{Waiting, Working, Finished, Failed, Muted, Muted, Muted, Muted}[t]
}

// ToneShape returns a tone's mark, so that no state depends on colour alone.
func ToneShape(t present.Tone) glyph.Shape {
	return [present.Tones]glyph.Shape{glyph.Diamond, glyph.Dot, glyph.Tick, glyph.Cross, glyph.Clock, glyph.Ring, glyph.Dash, glyph.Warning}[t]
}

// Theme is Perch's look, in a dark and a light variant. It also styles the few stock widgets in use.
type Theme struct{}

// Color implements fyne.Theme.
func (Theme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	pick := func(dark, light uint32) color.Color {
		rgb := dark
		if variant == theme.VariantLight {
			rgb = light
		}
		return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xFF}
	}
	switch name {
	case Clear, theme.ColorNameShadow, theme.ColorNameScrollBarBackground:
		return color.Transparent
	case Background, theme.ColorNameBackground, theme.ColorNameForegroundOnPrimary:
		return pick(0x111418, 0xEFF1F4)
	case Tile, theme.ColorNameMenuBackground, theme.ColorNameOverlayBackground:
		return pick(0x1A1E24, 0xFFFFFF)
	case Hovered:
		return pick(0x20252C, 0xF7F8FA)
	case Selected, theme.ColorNameButton:
		return pick(0x252B33, 0xE0E5EC)
	case Line, theme.ColorNameSeparator, theme.ColorNameInputBorder:
		return pick(0x2A3038, 0xD3D8DF)
	case Terminal, theme.ColorNameInputBackground:
		return pick(0x0C0E11, 0xFFFFFF)
	case WaitingTile:
		return pick(0x272116, 0xFFF3D9)
	case WaitingLit:
		return pick(0x352C1A, 0xFCE7B8)
	case Added:
		return pick(0x14301F, 0xDAF5E3)
	case Removed:
		return pick(0x3A1B1E, 0xFDE2E1)
	case Pill:
		return pick(0xF5B03E, 0xF5B03E)
	case PillInk:
		return pick(0x111418, 0x111418)
	case Border, theme.ColorNameSelection, theme.ColorNameFocus:
		return pick(0x3C4654, 0xC5CEDA)
	case Ink, theme.ColorNameForeground:
		return pick(0xE8EAED, 0x191D23)
	case Muted, theme.ColorNamePlaceHolder, theme.ColorNamePrimary:
		return pick(0x9AA3AF, 0x535C68)
	case Waiting:
		return pick(0xF5B03E, 0x935600)
	case Amber:
		return pick(0xF5B03E, 0xB96F00)
	case Working:
		return pick(0x46C88A, 0x0F7244)
	case Finished:
		return pick(0x6CB2FF, 0x1560BD)
	case Failed, theme.ColorNameError:
		return pick(0xFF7470, 0xBB2A27)
	case CodeKeyword:
		return pick(0xC9A7F5, 0x7A35C2)
	case CodeName:
		return pick(0x8FC1F2, 0x1557A8)
	case CodeString:
		return pick(0x8ED4C8, 0x0B6660)
	case CodeNumber:
		return pick(0xE8B893, 0x94450F)
	case Idle, theme.ColorNameScrollBar, theme.ColorNameDisabled:
		return pick(0x79828E, 0x77808C)
	}
	return theme.DefaultTheme().Color(name, variant)
}

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return NameSize
	case theme.SizeNameInnerPadding, theme.SizeNameInputRadius, theme.SizeNameScrollBar:
		return 6
	}
	return theme.DefaultTheme().Size(name)
}

// Font implements fyne.Theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	if style.Monospace {
		return withRoomBelow(theme.DefaultTheme().Font(style))
	}
	return theme.DefaultTheme().Font(style)
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }
