package browser

import "image"

// The browser's names for things. They last only as long as its process.
type (
	targetID     string
	windowID     int
	attachmentID string
)

// The calls that are made.
const (
	discoverTargets method[discovery, none]         = "Target.setDiscoverTargets"
	getTargets      method[discovery, targetList]   = "Target.getTargets"
	createTarget    method[creation, targetRef]     = "Target.createTarget"
	activateTarget  method[targetRef, none]         = "Target.activateTarget"
	closeTarget     method[targetRef, none]         = "Target.closeTarget"
	attachToTarget  method[attaching, attachment]   = "Target.attachToTarget"
	getWindow       method[targetRef, windowBounds] = "Browser.getWindowForTarget"
	setWindowBounds method[windowBounds, none]      = "Browser.setWindowBounds"
	closeBrowser    method[none, none]              = "Browser.close"
	getScreens      method[none, screenList]        = "Emulation.getScreenInfos"
	enablePage      method[none, none]              = "Page.enable"
)

// navigationRequested is the event by which a page tells of a link that was followed.
const navigationRequested = "Page.frameRequestedNavigation"

type none struct{}

// targetKind is one of the two targets that each tab has.
type targetKind struct {
	Type string `json:"type"`
}

const (
	// tabTarget knows its place in the window, and outlasts a prerendered page taking over.
	tabTarget = "tab"
	// pageTarget is the one whose changes are announced.
	pageTarget = "page"
)

type discovery struct {
	Discover bool         `json:"discover,omitempty"`
	Filter   []targetKind `json:"filter"`
}

type targetRef struct {
	Target targetID `json:"targetId"`
}

type targetList struct {
	Targets []targetInfo `json:"targetInfos"`
}

type targetInfo struct {
	targetRef
	URL    string   `json:"url"`
	Title  string   `json:"title"`
	Opener targetID `json:"openerId"`
	// Scripted says that its opener can still reach it, as with a popup for signing in.
	Scripted bool `json:"canAccessOpener"`
	// Strip is left out by older browsers.
	Strip stripPlace `json:"embedderData"`
}

type stripPlace struct {
	Index  int  `json:"tabStripIndex"`
	Active bool `json:"tabActive"`
}

type creation struct {
	URL        string `json:"url"`
	ForTab     bool   `json:"forTab"`
	NewWindow  bool   `json:"newWindow,omitempty"`
	Background bool   `json:"background"`
	bounds
}

type attaching struct {
	targetRef
	Flatten bool `json:"flatten"`
}

type attachment struct {
	ID attachmentID `json:"sessionId"`
}

type navigationRequest struct {
	Disposition string `json:"disposition"`
}

type windowBounds struct {
	Window windowID `json:"windowId"`
	Bounds bounds   `json:"bounds"`
}

// bounds holds a frame, a state or both.
type bounds struct {
	Left   *int        `json:"left,omitempty"`
	Top    *int        `json:"top,omitempty"`
	Width  int         `json:"width,omitempty"`
	Height int         `json:"height,omitempty"`
	State  windowState `json:"windowState,omitempty"`
}

func boundsOf(frame image.Rectangle) bounds {
	if frame.Empty() {
		return bounds{}
	}
	return bounds{Left: &frame.Min.X, Top: &frame.Min.Y, Width: frame.Dx(), Height: frame.Dy()}
}

type windowState string

const (
	normal    windowState = "normal"
	minimized windowState = "minimized"
)

type screenList struct {
	Screens []screen `json:"screenInfos"`
}

// screen is the usable part of a monitor, in the browser's units.
type screen struct {
	Left   int `json:"availLeft"`
	Top    int `json:"availTop"`
	Width  int `json:"availWidth"`
	Height int `json:"availHeight"`
	// Scale is the pixels in a unit.
	Scale float64 `json:"devicePixelRatio"`
}
