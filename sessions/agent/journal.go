package agent

import "time"

// Entry is a line of a session's journal: something that it did, which stays true whatever its status.
type Entry struct {
	Kind EntryKind `json:"kind"`
	// Subject is the file's absolute path, or the pull request's URL.
	Subject string    `json:"subject"`
	At      time.Time `json:"at"`
}

// EntryKind says what an Entry is about.
type EntryKind string

// The kinds of Entry.
const (
	FileEdited      EntryKind = "file_edited"
	PullRequestMade EntryKind = "pull_request_made"
)
