package ui

// views opens the windows that are made on demand.
type views struct {
	hub, palette, settings func()
}

func (c *commands) ShowHub()      { c.views.hub() }
func (c *commands) ShowPalette()  { c.views.palette() }
func (c *commands) ShowSettings() { c.views.settings() }
