package autostart

import (
	"fmt"
	"html"
	"strings"
)

// Every system's format is built everywhere, so that one machine can test them all.

// command is the entry's argument list on Unix.
func (e Entry) command() []string {
	if e.Home == "" {
		return []string{e.Executable}
	}
	// Not env, which would take a path with "=" in it for another variable.
	return []string{"/bin/sh", "-c", `PERCH_HOME="$1" exec "$0"`, e.Executable, e.Home}
}

func (e Entry) desktopEntry() string {
	// Exec is unescaped twice: as a value, and then as arguments.
	escape := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`, "\n", `\n`)
	var args []string
	for _, arg := range e.command() {
		args = append(args, `"`+escape.Replace(arg)+`"`)
	}
	return "[Desktop Entry]\nType=Application\nName=Perch\nIcon=app.perch.Perch\nExec=" + strings.Join(args, " ") + "\n"
}

// launchAgent abandons its process group, or launchd would end the sessions with the app.
func (e Entry) launchAgent() string {
	var args strings.Builder
	for _, arg := range e.command() {
		args.WriteString("<string>" + html.EscapeString(arg) + "</string>")
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key><array>%s</array>
	<key>RunAtLoad</key><true/>
	<key>AbandonProcessGroup</key><true/>
	<key>LimitLoadToSessionType</key><string>Aqua</string>
	<key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`, e.name(), args.String())
}

// commandLine needs no escapes, as a Windows path cannot hold a quote.
func (e Entry) commandLine() string {
	if e.Home == "" {
		return `"` + e.Executable + `"`
	}
	return `cmd.exe /d /c set "PERCH_HOME=` + e.Home + `" && start "" "` + e.Executable + `"`
}
