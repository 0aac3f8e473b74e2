// Package settings holds the user's choices, in one JSON file that may also be edited by hand.
package settings

// Settings is the content of settings.json.
type Settings struct {
	Sidebar Sidebar `json:"sidebar"`
	Pill    Pill    `json:"pill"`
	Hotkey  Hotkey  `json:"hotkey"`
	// CardHotkey opens the board's quick add.
	CardHotkey Hotkey   `json:"card_hotkey"`
	Terminal   Terminal `json:"terminal"`
	Browser    Browser  `json:"browser"`
	// Editor is the name or the path of a program. Without it, one is looked for.
	Editor     string     `json:"editor"`
	SleepAfter SleepAfter `json:"sleep_after"`
	// DoNotDisturb mutes notifications, but not the badge.
	DoNotDisturb    bool `json:"do_not_disturb"`
	CheckForUpdates bool `json:"check_for_updates"`
	// GuardPrompts holds, once, a prompt that names another session's pull request.
	GuardPrompts        bool `json:"guard_prompts"`
	HideOutsideSessions bool `json:"hide_outside_sessions"`
	// ScheduleLimitPercent is the use of a plan's window past which a scheduled run waits for the reset.
	ScheduleLimitPercent int `json:"schedule_limit_percent"`
	// RecentFolders are those of the last sessions started, newest first.
	RecentFolders []string `json:"recent_folders"`
	// NewSession is replaced whole, never changed in place.
	NewSession NewSession `json:"new_session,omitzero"`
}

// Default returns the settings of a first run.
func Default() Settings {
	return Settings{
		Sidebar: defaultSidebar(), Pill: defaultPill(), Terminal: defaultTerminal(), Browser: defaultBrowser(),
		Hotkey: defaultHotkey(), CardHotkey: defaultCardHotkey(), ScheduleLimitPercent: 90,
		CheckForUpdates: true, GuardPrompts: true, SleepAfter: defaultSleepAfter,
	}
}
