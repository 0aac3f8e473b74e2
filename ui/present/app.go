package present

// App is the state of Perch itself, as the sidebar and the tray show it.
type App struct {
	DoNotDisturb, Pill bool
}
