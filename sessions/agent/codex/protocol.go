package codex

import "encoding/json"

// The types in this file have what Perch uses of the app server's protocol. codex app-server generate-json-schema writes all of it.

type initializeParams struct {
	ClientInfo struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	} `json:"clientInfo"`
	Capabilities struct {
		Experimental bool     `json:"experimentalApi"`
		OptOut       []string `json:"optOutNotificationMethods"`
	} `json:"capabilities"`
}

type threadParams struct {
	ThreadID string `json:"threadId"`
}

type resumeParams struct {
	permissions
	ThreadID     string `json:"threadId"`
	Cwd          string `json:"cwd,omitempty"`
	ExcludeTurns bool   `json:"excludeTurns"`
	Page         page   `json:"initialTurnsPage,omitzero"`
}

type page struct {
	Limit     int    `json:"limit"`
	Items     string `json:"itemsView"`
	Direction string `json:"sortDirection"`
}

type threadResult struct {
	Thread  thread  `json:"thread"`
	Sandbox sandbox `json:"sandbox"`
	Page    struct {
		Turns []turn `json:"data"`
	} `json:"initialTurnsPage"`
}

type turnParams struct {
	ThreadID     string                  `json:"threadId"`
	ExpectedTurn string                  `json:"expectedTurnId,omitempty"`
	Input        []input                 `json:"input"`
	Context      map[string]contextEntry `json:"additionalContext,omitempty"`
}

type input struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type contextEntry struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// params are those of every notification and call from the server.
type params struct {
	ThreadID   string       `json:"threadId"`
	TurnID     string       `json:"turnId"`
	Thread     thread       `json:"thread"`
	ThreadName string       `json:"threadName"`
	Status     threadStatus `json:"status"`
	Settings   struct {
		Model   string  `json:"model"`
		Sandbox sandbox `json:"sandboxPolicy"`
	} `json:"threadSettings"`
	Turn       turn    `json:"turn"`
	Item       item    `json:"item"`
	Error      failure `json:"error"`
	WillRetry  bool    `json:"willRetry"`
	TokenUsage struct {
		Window int `json:"modelContextWindow"`
	} `json:"tokenUsage"`
	RateLimits rateLimits `json:"rateLimits"`

	RequestID   json.RawMessage   `json:"requestId"`
	ItemID      string            `json:"itemId"`
	Kind        string            `json:"kind"`
	Command     string            `json:"command"`
	Cwd         string            `json:"cwd"`
	Reason      string            `json:"reason"`
	GrantRoot   string            `json:"grantRoot"`
	Permissions json.RawMessage   `json:"additionalPermissions"`
	Network     json.RawMessage   `json:"networkApprovalContext"`
	Decisions   []json.RawMessage `json:"availableDecisions"`
	Questions   []question        `json:"questions"`
	Server      string            `json:"serverName"`
	Message     string            `json:"message"`
}

type thread struct {
	ID        string       `json:"id"`
	Name      string       `json:"name"`
	Path      string       `json:"path"`
	Model     string       `json:"model"`
	Ephemeral bool         `json:"ephemeral"`
	Status    threadStatus `json:"status"`
	Source    struct {
		// Subagent is set for Codex's own helpers too.
		Subagent json.RawMessage `json:"subAgent"`
	} `json:"source"`
}

type sandbox struct {
	Type string `json:"type"`
}

// mode is its name on the command line, if it has one.
func (s sandbox) mode() string {
	return map[string]string{"readOnly": readOnly, "workspaceWrite": workspaceWrite, "dangerFullAccess": fullAccess}[s.Type]
}

type threadStatus struct {
	Type string `json:"type"`
}

type turn struct {
	Status string  `json:"status"`
	Error  failure `json:"error"`
	Items  []item  `json:"items"`
}

type item struct {
	Type      string   `json:"type"`
	ID        string   `json:"id"`
	Status    string   `json:"status"`
	Text      string   `json:"text"`
	Content   []input  `json:"content"`
	Command   string   `json:"command"`
	Output    string   `json:"aggregatedOutput"`
	Changes   []change `json:"changes"`
	Server    string   `json:"server"`
	Tool      string   `json:"tool"`
	Query     string   `json:"query"`
	Delivery  string   `json:"delivery"`
	Questions []struct {
		Title   string   `json:"title"`
		Options []string `json:"options"`
	} `json:"questions"`
}

type change struct {
	Path string `json:"path"`
	Kind struct {
		Type     string `json:"type"`
		MovePath string `json:"move_path"`
	} `json:"kind"`
	// Diff is the whole content of a file that is added or deleted.
	Diff string `json:"diff"`
}

type question struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	Secret   bool   `json:"isSecret"`
	Options  []struct {
		Label       string `json:"label"`
		Description string `json:"description"`
	} `json:"options"`
}

type rateLimits struct {
	ID        string     `json:"limitId"`
	Primary   rateWindow `json:"primary"`
	Secondary rateWindow `json:"secondary"`
}

type rateWindow struct {
	UsedPercent float64 `json:"usedPercent"`
	Minutes     float64 `json:"windowDurationMins"`
	ResetsAt    float64 `json:"resetsAt"`
}
