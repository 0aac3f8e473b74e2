package settings

// Sidebar is where the sidebar sits and how much it shows.
type Sidebar struct {
	Compact bool `json:"compact"`
	Folded  bool `json:"folded"`
}

func defaultSidebar() Sidebar { return Sidebar{} }

func (Sidebar) check() error { return nil }
