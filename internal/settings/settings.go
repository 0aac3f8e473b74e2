// Package settings holds the user's choices, in one JSON file that may also be edited by hand.
package settings

// Settings is the content of settings.json.
type Settings struct {
	Sidebar  Sidebar  `json:"sidebar"`
	Terminal Terminal `json:"terminal"`
	// RecentFolders are those of the last sessions started, newest first.
	RecentFolders []string `json:"recent_folders"`
}

// Default returns the settings of a first run.
func Default() Settings {
	return Settings{Sidebar: defaultSidebar(), Terminal: defaultTerminal()}
}
