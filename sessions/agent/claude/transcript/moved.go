package transcript

import "perch/sessions/agent"

// These have moved to package agent.
type (
	Tokens       = agent.Tokens
	Usage        = agent.Usage
	Conversation = agent.Conversation
	History      = agent.History
)

// NewHistory has moved to package agent.
var NewHistory = agent.NewHistory
