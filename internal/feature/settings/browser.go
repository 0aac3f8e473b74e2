package settings

// Browser is how the sessions' browser windows behave.
type Browser struct {
	// FollowSelection has selecting a session bring its windows forward and put the other sessions' away.
	FollowSelection bool `json:"follow_selection"`
}

func defaultBrowser() Browser { return Browser{FollowSelection: true} }
