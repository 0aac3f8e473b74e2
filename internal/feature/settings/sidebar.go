package settings

import (
	"fmt"
	"strings"

	"perch/persist"
)

// Dock is the edge of the screen that the sidebar takes, if any.
type Dock string

// The places for the sidebar.
const (
	DockLeft  Dock = "left"
	DockRight Dock = "right"
	Floating  Dock = "none"
)

// UnmarshalText takes any letter case.
func (d *Dock) UnmarshalText(text []byte) error {
	*d = Dock(strings.ToLower(strings.TrimSpace(string(text))))
	return nil
}

// Sidebar is where the sidebar sits and how much it shows.
type Sidebar struct {
	Dock Dock `json:"dock"`
	// X and Y are the top left corner in pixels while floating. Docked, they choose the monitor.
	X int `json:"x"`
	Y int `json:"y"`

	Compact bool `json:"compact"`
	Folded  bool `json:"folded"`
	// Hidden applies only while a tray offers the way back.
	Hidden bool `json:"hidden"`
}

func defaultSidebar() Sidebar { return Sidebar{Dock: DockLeft} }

func (s Sidebar) check() error {
	if s.Dock != DockLeft && s.Dock != DockRight && s.Dock != Floating {
		return persist.At(fmt.Errorf("sidebar.dock is %q; it must be %q, %q or %q", s.Dock, DockLeft, DockRight, Floating), "dock")
	}
	return nil
}

// Pill is the small window that counts the waiting sessions.
type Pill struct {
	Hidden bool `json:"hidden"`
	// Moved says that X and Y are its top left corner in pixels. Until then it is near the top.
	Moved bool `json:"moved"`
	X     int  `json:"x"`
	Y     int  `json:"y"`
}

func defaultPill() Pill { return Pill{} }
