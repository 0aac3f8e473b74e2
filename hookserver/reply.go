package hookserver

import "encoding/json"

// Decision settles a PermissionRequest. It has no way to interrupt the turn, because
// an interrupt that arrives late kills the tool which the user has just approved.
type Decision struct {
	Behavior           string          `json:"behavior"`
	Message            string          `json:"message,omitempty"`
	UpdatedInput       json.RawMessage `json:"updatedInput,omitempty"`
	UpdatedPermissions json.RawMessage `json:"updatedPermissions,omitempty"`
}

type reply struct {
	Output replyOutput `json:"hookSpecificOutput"`
}

type replyOutput struct {
	Event    Name      `json:"hookEventName"`
	Decision *Decision `json:"decision"`
}
