package autostart

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

func TestDesktopEntryEscapesThePath(t *testing.T) {
	got := Entry{Executable: `/my apps/100% "$x"\/perch`}.desktopEntry()
	if want := `Exec="/my apps/100%% \\"\\$x\\"\\\\/perch"` + "\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want it to end in %s", got, want)
	}
}

func TestLaunchAgentCarriesTheCommandIntact(t *testing.T) {
	entry := Entry{Executable: "/R&D <apps>/perch", Home: "/pat's home"}
	var plist struct {
		Args []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(entry.launchAgent()), &plist); err != nil || !slices.Equal(plist.Args, entry.command()) {
		t.Errorf("got %q, %v", plist.Args, err)
	}
}

func TestCommandLineQuotesPaths(t *testing.T) {
	got := Entry{Executable: `C:\R&D apps\perch.exe`, Home: `D:\work home`}.commandLine()
	if want := `cmd.exe /d /c set "PERCH_HOME=D:\work home" && start "" "C:\R&D apps\perch.exe"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
