package claude

// localSettingsRoot is empty, as on Windows Claude reads local settings only in its own folder.
func localSettingsRoot(string) string { return "" }
