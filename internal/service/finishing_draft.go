package service

import (
	"context"
	"strings"
	"unicode/utf8"

	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/status"
)

// A prompt makes a summary if it has this many words and at most so many characters. A shorter one is an answer, such as "yes, do that".
const fewestWords, longestSummary = 4, 72

// Draft suggests the text for a step, from the session's conversation and its commits.
func (svc *Finishing) Draft(ctx context.Context, r StepRequest) (Text, error) {
	if r.Step == StepCommit {
		s, err := svc.state.Owner(r.Session)
		return draftOfCommit(s, svc.state.Stats.Get()[s.ID].Position.Ahead), err
	}
	s, work, err := svc.open(ctx, r.Session)
	if err != nil {
		return Text{}, err
	}
	return draftOfBranch(ctx, s, work)
}

// draftOfCommit names a branch's first commit after the conversation, and a later one after the last prompt.
func draftOfCommit(s sessions.Session, earlierCommits int) Text {
	text, prompt := Text{Title: s.Name, Body: summaryIn(s.Status.Turn.Message)}, s.Status.Turn.Prompt
	if earlierCommits > 0 && len(strings.Fields(prompt)) >= fewestWords && utf8.RuneCountInString(prompt) <= longestSummary &&
		!strings.HasPrefix(prompt, "/") && status.Question(prompt) == "" {
		text.Title = strings.TrimSuffix(prompt, ".")
	}
	return text
}

// summaryIn returns an agent's message without the question that it may end with.
func summaryIn(message string) string {
	paragraphs := strings.Split(message, "\n\n")
	for len(paragraphs) > 0 && status.Question(strings.Join(paragraphs, "\n\n")) != "" {
		paragraphs = paragraphs[:len(paragraphs)-1]
	}
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}

func draftOfBranch(ctx context.Context, s sessions.Session, work git.Work) (Text, error) {
	text := draftOfCommit(s, 0)
	subjects, err := work.Subjects(ctx)
	if len(subjects) == 1 {
		text.Title = subjects[0]
	} else if len(subjects) > 1 {
		text.Body = strings.TrimSpace(text.Body + "\n\n- " + strings.Join(subjects, "\n- "))
	}
	return text, err
}
