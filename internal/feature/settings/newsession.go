package settings

import "slices"

const maxPlaces = 20

// NewSession is what was last chosen in the window of that name.
type NewSession struct {
	// Agent is the kind for a place whose workspace names none.
	Agent string `json:"agent,omitempty"`
	// Model and Mode are ids of the agent's presets, or empty for its default.
	Model string `json:"model,omitempty"`
	Mode  string `json:"mode,omitempty"`
	// Places has the last one chosen first.
	Places []Place `json:"places,omitempty"`
}

// Place is a workspace or a folder, with the checkout that was chosen for it.
type Place struct {
	// Machine is empty for this one.
	Machine   string   `json:"machine,omitempty"`
	Workspace string   `json:"workspace,omitempty"`
	Dir       string   `json:"dir"`
	Checkout  Checkout `json:"checkout,omitzero"`
}

// Checkout says where in a repository a session starts. At most one field is set.
// With none, it is a new worktree from the default branch.
type Checkout struct {
	// Dir is a checkout that exists, which may be the place's own.
	Dir string `json:"dir,omitempty"`
	// Base is the branch that a new worktree's own branch starts from.
	Base string `json:"base,omitempty"`
	// Branch is the branch for a new worktree, whether or not it exists.
	Branch string `json:"branch,omitempty"`
}

// Is reports whether both are the same workspace or, being none, the same folder.
func (p Place) Is(other Place) bool {
	return p.Machine == other.Machine && p.Workspace == other.Workspace && (p.Workspace != "" || p.Dir == other.Dir)
}

// CheckoutOf returns the checkout that was last chosen for a place.
func (n NewSession) CheckoutOf(p Place) Checkout {
	if i := slices.IndexFunc(n.Places, p.Is); i >= 0 {
		return n.Places[i].Checkout
	}
	return Checkout{}
}

// With returns the choices with p as the last place chosen.
func (n NewSession) With(p Place) NewSession {
	others := slices.DeleteFunc(slices.Clone(n.Places), p.Is)
	n.Places = slices.Insert(others[:min(len(others), maxPlaces-1)], 0, p)
	return n
}
