package preferences

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"perch/internal/base/latest"
	"perch/internal/feature/settings"
)

// contents lists every setting.
func (f *form) contents() []section {
	do := f.Commands
	return []section{
		newSection("GENERAL",
			f.toggle("Start at login", "", func() bool { return f.Perch.Get().StartAtLogin }, func(_ *row, on bool) { do.SetStartAtLogin(on) }),
			f.hotkey("Hotkey", "From any program, goes to the session that has waited longest.", f.HotkeyErr, func(s *settings.Settings) *settings.Hotkey { return &s.Hotkey }),
			f.hotkey("Quick add hotkey", "From any program, files a card. Empty turns it off.", f.CardHotkeyErr, func(s *settings.Settings) *settings.Hotkey { return &s.CardHotkey }),
			f.entry("Editor", "Its program, such as code, zed or idea, or a path.", "The first one found",
				func(s settings.Settings) string { return s.Editor },
				func(r *row, program string) { r.save(func(s *settings.Settings) { s.Editor = program }) }),
			f.entry("Sleep after", "Frees the memory of a session that is read and idle. Such as 2h or 45m.", "Never",
				func(s settings.Settings) string { return string(s.SleepAfter) },
				func(r *row, text string) {
					r.save(func(s *settings.Settings) { s.SleepAfter = settings.SleepAfter(text) })
				}),
			f.flag("Do not disturb", "Mutes notifications. The badge still counts.", func(s *settings.Settings) *bool { return &s.DoNotDisturb }),
			f.flag("Guard prompts", "Asks before sending a prompt about another session’s pull request.", func(s *settings.Settings) *bool { return &s.GuardPrompts }),
			f.scheduleLimit(),
		),
		newSection("SIDEBAR",
			f.dock(),
			f.flag("Compact tiles", "", func(s *settings.Settings) *bool { return &s.Sidebar.Compact }),
			f.flag("Fold to a strip", "", func(s *settings.Settings) *bool { return &s.Sidebar.Folded }),
			f.flag("Hide the sidebar", "Only while a tray icon can bring it back.", func(s *settings.Settings) *bool { return &s.Sidebar.Hidden }),
			f.flag("Hide sessions in other terminals", "", func(s *settings.Settings) *bool { return &s.HideOutsideSessions }),
			f.flag("Hide the pill", "It counts the waiting sessions, above other windows.", func(s *settings.Settings) *bool { return &s.Pill.Hidden }),
		),
		newSection("TERMINAL", f.terminalRows()...),
		newSection("BROWSER",
			f.flag("Follow the selected session", "Brings its windows forward, and minimises the others.", func(s *settings.Settings) *bool { return &s.Browser.FollowSelection }),
			f.button("Sign in to a site", "For sites that refuse a controlled browser. Tabs come back when you close it.", "Open browser", do.SignIn),
		),
		newSection("UPDATES",
			f.flag("Check for updates automatically", "", func(s *settings.Settings) *bool { return &s.CheckForUpdates }),
			f.button("Look for a newer version", "", "Check now", do.CheckForUpdate),
		),
	}
}

func (f *form) terminalRows() []*row {
	rows := []*row{
		f.font(), f.fontSize(), f.scrollback(),
		f.flag("A window for each session", "A click on a tile opens the session in its own window, not in the hub.", func(s *settings.Settings) *bool { return &s.Terminal.OwnWindows }),
	}
	if runtime.GOOS == "darwin" {
		rows = append(rows, f.flag("Option as Meta", "Option sends Alt shortcuts, and types no special characters.", func(s *settings.Settings) *bool { return &s.Terminal.OptionAsMeta }))
	}
	return rows
}

func (f *form) flag(label, help string, field func(*settings.Settings) *bool) *row {
	isOn := func() bool {
		s := f.Settings.Get()
		return *field(&s)
	}
	return f.toggle(label, help, isOn, func(r *row, on bool) { r.save(func(s *settings.Settings) { *field(s) = on }) })
}

func (f *form) dock() *row {
	docks := []settings.Dock{settings.DockLeft, settings.DockRight, settings.Floating}
	return f.choice("Position", []string{"Left", "Right", "Floating"},
		func() int { return slices.Index(docks, f.Settings.Get().Sidebar.Dock) },
		func(r *row, i int) { r.save(func(s *settings.Settings) { s.Sidebar.Dock = docks[i] }) })
}

func (f *form) hotkey(label, help string, fault latest.Reader[error], field func(*settings.Settings) *settings.Hotkey) *row {
	r := f.entry(label, help, "None",
		func(s settings.Settings) string { return string(*field(&s)) },
		func(r *row, text string) { r.save(func(s *settings.Settings) { *field(s) = settings.Hotkey(text) }) })
	r.currentErr = fault.Get
	return r
}

func (f *form) font() *row {
	return f.entry("Font", "An installed family.", "DejaVu Sans Mono (bundled)",
		func(s settings.Settings) string { return s.Terminal.Font },
		func(r *row, family string) {
			f.Commands.CheckFont(family, func(err error) {
				r.setError(err)
				if err == nil {
					r.save(func(s *settings.Settings) { s.Terminal.Font = family })
				}
			})
		})
}

func (f *form) fontSize() *row {
	return f.entry("Font size", "", "",
		func(s settings.Settings) string { return strconv.FormatFloat(s.Terminal.FontSize, 'f', -1, 64) },
		func(r *row, text string) {
			size, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
			if err != nil || math.IsNaN(size) {
				r.setError(errors.New("the size must be a number, such as 13 or 14.5"))
				return
			}
			r.save(func(s *settings.Settings) { s.Terminal.FontSize = size })
		})
}

func (f *form) scrollback() *row {
	return f.entry("Scrollback", "In lines, for sessions started from now on.", "",
		func(s settings.Settings) string { return strconv.Itoa(s.Terminal.Scrollback) },
		func(r *row, text string) {
			lines, err := strconv.Atoi(text)
			if err != nil {
				r.setError(errors.New("the scrollback must be a whole number, such as 10000"))
				return
			}
			r.save(func(s *settings.Settings) { s.Terminal.Scrollback = lines })
		})
}

func (f *form) scheduleLimit() *row {
	return f.entry("Hold scheduled runs past", "Percent of a plan limit. They wait for its reset. 100 never holds.", "",
		func(s settings.Settings) string { return strconv.Itoa(s.ScheduleLimitPercent) },
		func(r *row, text string) {
			percent, err := strconv.Atoi(strings.TrimSuffix(text, "%"))
			if err != nil {
				r.setError(errors.New("it must be a whole number, such as 90"))
				return
			}
			r.save(func(s *settings.Settings) { s.ScheduleLimitPercent = percent })
		})
}
