package keeper

import "perch/sessions/agent"

// These have moved to package agent.
type (
	Question = agent.Question
	Delivery = agent.Delivery
	Fact     = agent.Entry
)

// These have moved to package agent.
const (
	AboutPrompt     = agent.AboutPrompt
	AboutStart      = agent.AboutStart
	AboutStop       = agent.AboutStop
	Delivered       = agent.Delivered
	Waiting         = agent.Waiting
	Blocked         = agent.Blocked
	FileEdited      = agent.FileEdited
	PullRequestMade = agent.PullRequestMade
)
