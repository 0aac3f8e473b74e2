//go:build e2e

package fakegithub

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Issue is an issue. One without an author is a deleted account's.
type Issue struct {
	Number              int
	Title, Body, Author string
	Labels              []string
	Comments            int
	// State and Reason are as GraphQL spells them. The default is OPEN.
	State, Reason    string
	Created, Updated time.Time
}

// AddIssue returns the number that the issue was given.
func (f *Forge) AddIssue(issue Issue) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.addIssue(issue).Number
}

func (f *Forge) addIssue(i Issue) *Issue {
	i.Number, i.State, i.Created = f.number(), cmp.Or(i.State, "OPEN"), cmp.Or(i.Created, time.Now())
	i.Updated = cmp.Or(i.Updated, i.Created)
	f.issues = append(f.issues, &i)
	return &i
}

// Issue returns an issue as it is now, or the zero one.
func (f *Forge) Issue(number int) Issue {
	f.mu.Lock()
	defer f.mu.Unlock()
	return *cmp.Or(f.issue(issueID(number)), &Issue{})
}

// Retitle renames an issue.
func (f *Forge) Retitle(number int, title string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.issue(issueID(number)).Title = title
}

func issueID(number int) string { return fmt.Sprint("I_", number) }

func (f *Forge) issue(id string) *Issue {
	if i := slices.IndexFunc(f.issues, func(i *Issue) bool { return issueID(i.Number) == id }); i >= 0 {
		return f.issues[i]
	}
	return nil
}

func labelNode(name string) object { return object{"name": name} }

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func (f *Forge) issueNode(i *Issue) object {
	return object{
		"id": issueID(i.Number), "number": i.Number, "title": i.Title, "body": i.Body, "url": fmt.Sprintf("https://%s/%s/issues/%d", Host, f.name, i.Number),
		"author": orNull(i.Author, object{"login": i.Author}), "state": i.State, "stateReason": orNull(i.Reason, i.Reason),
		"createdAt": stamp(i.Created), "updatedAt": stamp(i.Updated),
		"labels": connection(i.Labels, variables{First: 20}, labelNode), "comments": object{"totalCount": i.Comments},
	}
}

func (f *Forge) listIssues(v variables) (object, *failure) {
	wanted := func(label string) bool { return slices.Contains(v.Labels, label) }
	list := slices.DeleteFunc(slices.Clone(f.issues), func(i *Issue) bool {
		return !slices.Contains(v.States, i.State) || v.Labels != nil && !slices.ContainsFunc(i.Labels, wanted)
	})
	slices.Reverse(list)
	if v.Order == "UPDATED_AT" {
		slices.SortStableFunc(list, func(a, b *Issue) int { return b.Updated.Compare(a.Updated) })
	}
	return object{"hasIssuesEnabled": true, "issues": connection(list, v, f.issueNode)}, nil
}

func (f *Forge) listLabels(v variables) (object, *failure) {
	var names []string
	for _, i := range f.issues {
		names = append(names, i.Labels...)
	}
	slices.Sort(names)
	return object{"labels": connection(slices.Compact(names), v, labelNode)}, nil
}

func (f *Forge) readIssue(v variables) (object, *failure) {
	if i := f.issue(issueID(v.Number)); i != nil {
		return object{"issue": f.issueNode(i)}, nil
	}
	return object{"issue": nil}, unresolved(fmt.Sprint("an Issue with the number of ", v.Number))
}

func unknownNode(mutation, id string) (object, *failure) {
	return object{mutation: nil}, unresolved("a node with the global id of '" + id + "'")
}

func (f *Forge) fileIssue(v variables) (object, *failure) {
	if v.ID != f.name {
		return unknownNode("createIssue", v.ID)
	}
	return object{"createIssue": object{"issue": f.issueNode(f.addIssue(Issue{Title: v.Title, Body: v.Body, Author: v.login}))}}, nil
}

func (f *Forge) closeIssue(v variables) (object, *failure) {
	return f.setState("closeIssue", v.ID, "CLOSED", v.Reason)
}

func (f *Forge) reopenIssue(v variables) (object, *failure) {
	return f.setState("reopenIssue", v.ID, "OPEN", "REOPENED")
}

func (f *Forge) setState(mutation, id, state, reason string) (object, *failure) {
	i := f.issue(id)
	if i == nil {
		return unknownNode(mutation, id)
	}
	i.State, i.Reason, i.Updated = state, reason, time.Now()
	return object{mutation: object{"issue": f.issueNode(i)}}, nil
}
