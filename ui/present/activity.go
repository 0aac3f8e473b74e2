package present

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"perch/internal/base/plain"
	"perch/sessions/status"
)

const (
	itemsInList  = 8
	longestTitle = 200
)

// List is one kind of a session's activity, spelt out.
type List struct {
	Title string
	Items []Item
	// More counts the items that were left out, if any.
	More string
}

// Item is one piece of work in a List.
type Item struct {
	Tone      Tone
	Text, Age string
}

// activityKind is how one kind of activity is shown.
type activityKind struct {
	kind status.Kind
	sign ChipKind
	noun string
	tone Tone
}

func activityKinds() [6]activityKind {
	return [...]activityKind{
		{status.Subagent, Subagents, "subagent", Working},
		{status.Teammate, Teammates, "teammate", Working},
		{status.Shell, Shells, "background shell", Working},
		{status.Task, Tasks, "task", Idle},
		{status.Workflow, Workflows, "workflow", Working},
		{status.Schedule, Schedules, "scheduled run", Idle},
	}
}

func (k activityKind) count(activity []status.Item) (done, all int) {
	for _, item := range activity {
		if item.Kind == k.kind {
			all++
			if item.Done {
				done++
			}
		}
	}
	return done, all
}

// Lists groups a session's activity by kind.
func Lists(activity []status.Item, now time.Time) (lists []List) {
	for _, k := range activityKinds() {
		done, all := k.count(activity)
		if all == 0 {
			continue
		}
		list := List{Title: Plural(all, k.noun)}
		if k.kind == status.Task {
			list.Title = fmt.Sprintf("%d of %s done", done, list.Title)
		}
		// What is done makes way for what is not.
		surplus := all - itemsInList
		for _, item := range activity {
			switch {
			case item.Kind != k.kind:
			case item.Done && surplus > 0:
				surplus--
			default:
				list.Items = append(list.Items, k.item(item, now))
			}
		}
		if all > itemsInList {
			list.Items, list.More = slices.Clip(list.Items[:itemsInList]), fmt.Sprintf("and %d more", all-itemsInList)
		}
		lists = append(lists, list)
	}
	return lists
}

func (k activityKind) item(item status.Item, now time.Time) Item {
	shown := Item{Tone: k.tone, Text: cmp.Or(plain.Line(item.Title, longestTitle), "Untitled")}
	if item.Done {
		shown.Tone = Finished
	} else if k.tone == Working {
		shown.Age, _ = Age(item.Since, now)
	}
	return shown
}

// Plural writes a number with its noun, as "1 task" or "2 tasks".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
