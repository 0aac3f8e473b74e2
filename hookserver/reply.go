package hookserver

import "encoding/json"

// Reply is what a hook says to Claude, when it says anything.
type Reply struct {
	Action string   `json:"decision,omitempty"`
	Reason string   `json:"reason,omitempty"`
	Output *details `json:"hookSpecificOutput,omitempty"`
}

type details struct {
	Event    Name     `json:"hookEventName"`
	Decision Decision `json:"decision,omitzero"`
	Context  string   `json:"additionalContext,omitempty"`
}

// Decision settles a PermissionRequest. It has no way to interrupt the turn, because
// an interrupt that arrives late kills the tool which the user has just approved.
type Decision struct {
	Behavior           string          `json:"behavior"`
	Message            string          `json:"message,omitempty"`
	UpdatedInput       json.RawMessage `json:"updatedInput,omitempty"`
	UpdatedPermissions json.RawMessage `json:"updatedPermissions,omitempty"`
}

// Decided is the reply to a PermissionRequest.
func Decided(d Decision) *Reply {
	return &Reply{Output: &details{Event: PermissionRequest, Decision: d}}
}

// Told is the reply that tells the model something. To a Stop it makes the turn go on,
// as Blocked would, but Claude does not show it as the hook's failure.
func Told(event Name, text string) *Reply {
	return &Reply{Output: &details{Event: event, Context: text}}
}

// Blocked is the reply to a UserPromptSubmit that hands the prompt back to the user.
func Blocked(reason string) *Reply { return &Reply{Action: "block", Reason: reason} }
