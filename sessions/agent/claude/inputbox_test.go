package claude

import (
	"strings"
	"testing"

	"perch/internal/vt"
	"perch/sessions/agent/claude/machine"
)

// boxOf draws a screen in which = is a rule, and | the cursor.
func boxOf(picture string) inputBox {
	terminal := vt.New(vt.Options{Cols: 40, Rows: 10})
	_, _ = terminal.Write([]byte(strings.NewReplacer("=", "──────", "|", "\x1b7", "\n", "\r\n").Replace(picture) + "\x1b8"))
	return readInputBox(terminal)
}

func TestWhatTheInputBoxShows(t *testing.T) {
	for picture, want := range map[string]machine.BoxState{
		"❯ an old prompt\n=\n❯\u00a0|\n=\n  a footer": machine.BoxEmpty,
		"=\n❯ |\x1b[7mT\x1b[27;2mry this\x1b[m\n=":    machine.BoxEmpty,
		"=\n❯ x|\n=":                      machine.BoxFilled,
		"=\n❯  |\n=":                      machine.BoxFilled,
		"=\n❯ \n  |\n=":                   machine.BoxFilled,
		"=\n! |\n=":                       machine.BoxFilled,
		"= ↑ 26 more =\n  |second\n=":     machine.BoxFilled,
		"  the end of\n  a long text|\n=": machine.BoxFilled,
		"=\n❯ |x\n=":                      machine.BoxUnclear,
		"=\n❯ |\n  below\n=":              machine.BoxUnclear,
		"=\n  Select model\n  ❯ |1. Default\n  2. Old": machine.BoxHidden,
		"=\n  A panel|\n=":    machine.BoxHidden,
		"=\n❯ \n=\n  a list|": machine.BoxHidden,
		"|":                   machine.BoxHidden,
	} {
		if got := boxOf(picture).state; got != want {
			t.Errorf("%q is %d, want %d", picture, got, want)
		}
	}
}

func TestADraftThatShowsLateIsToldFromThePaste(t *testing.T) {
	const sent = "Cafe\u0301 so\u00adft"
	for shown, want := range map[string]bool{"Café soft": true, "[Pasted text #1 +4 lines]": true, "xCafé soft": false, "sCafé soft": false, "Café soft|x": false} {
		if !strings.Contains(shown, "|") {
			shown += "|"
		}
		if boxOf("=\n❯ "+shown+"\n=").hasOnly(sent) != want {
			t.Errorf("%q is all from the paste: %t", shown, !want)
		}
	}
}

func TestAResizeDoesNotChangeWhatIsInTheBox(t *testing.T) {
	wide := boxOf("=\n❯ count the baskets|\n=")
	if !wide.same(boxOf("=\n❯ count the\n  baskets|\n=")) || wide.same(boxOf("=\n❯ baskets|\n=")) || wide.same(boxOf("=\n❯ |\n=")) {
		t.Fatal("the wrong boxes are the same")
	}
}
