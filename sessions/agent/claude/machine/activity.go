package machine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"perch/hookserver"
	"perch/internal/base/plain"
	"perch/sessions/status"
)

// activity is the work beside the main thread. Starts and stops do not pair up,
// so Stop's full list and Claude's reports of rest have the last word.
type activity struct {
	items []status.Item
}

func kindOf(taskType string) status.Kind {
	switch taskType {
	case "shell", "monitor":
		return status.Shell
	case "workflow":
		return status.Workflow
	case "teammate":
		return status.Teammate
	}
	return status.Subagent
}

// AwaitsAgents reports whether a Stop only waits for subagents or a workflow, whose end begins
// another turn. A teammate does not count, as it is listed for as long as it lives.
func AwaitsAgents(stop hookserver.Event) bool {
	return slices.ContainsFunc(stop.Background, func(task hookserver.BackgroundTask) bool {
		return kindOf(task.Type) == status.Subagent || kindOf(task.Type) == status.Workflow
	})
}

func (a *activity) list() []status.Item {
	if len(a.items) == 0 {
		return nil
	}
	return slices.Clone(a.items)
}

func (a *activity) count(kind status.Kind) int { return status.Snapshot{Activity: a.items}.Count(kind) }

func (a *activity) background() background {
	return background{agents: a.count(status.Subagent)+a.count(status.Workflow)+a.count(status.Teammate) > 0, shells: a.count(status.Shell) > 0}
}

func (a *activity) find(kind status.Kind, id string) *status.Item {
	if i := slices.IndexFunc(a.items, func(item status.Item) bool { return item.Kind == kind && item.ID == id }); i >= 0 {
		return &a.items[i]
	}
	return nil
}

// put adds an item, or retitles the one that is there.
func (a *activity) put(kind status.Kind, id, title string, now time.Time) {
	id, title = plain.Line(id, status.MaxTail), plain.Line(title, status.MaxTail)
	if item := a.find(kind, id); item != nil {
		item.Title = cmp.Or(title, item.Title)
	} else if id != "" {
		a.items = appendBounded(a.items, status.Item{Kind: kind, ID: id, Title: title, Since: now})
	}
}

func (a *activity) drop(ended func(status.Item) bool) { a.items = slices.DeleteFunc(a.items, ended) }

func (a *activity) dropKinds(kinds ...status.Kind) {
	a.drop(func(item status.Item) bool { return slices.Contains(kinds, item.Kind) })
}

func (a *activity) hook(e hookserver.Event, now time.Time) {
	switch e.Name {
	case hookserver.SessionStart:
		if e.Source != "compact" {
			a.dropKinds(status.Task)
		}
	case hookserver.UserPromptSubmit:
		a.prompt(e.Prompt)
	case hookserver.SubagentStart:
		if e.AgentType == "workflow-subagent" { // Stop lists only its workflow, so it would count or not by which came first
			return
		}
		a.put(status.Subagent, e.Agent, "", now)
		if item := a.find(status.Subagent, e.Agent); item != nil && item.Title == "" {
			item.Title = plain.Line(e.AgentType, status.MaxTail)
		}
	case hookserver.SubagentStop:
		a.drop(func(item status.Item) bool { return item.Kind == status.Subagent && item.ID == e.Agent })
	case hookserver.PostToolUse:
		a.toolEnded(e, now)
	case hookserver.Stop:
		if e.Agent == "" {
			a.replace(e, now)
		}
	}
}

// prompt clears a finished task list, and the item whose end the prompt announces.
func (a *activity) prompt(text string) {
	if !slices.ContainsFunc(a.items, func(item status.Item) bool { return item.Kind == status.Task && !item.Done }) {
		a.dropKinds(status.Task)
	}
	if strings.HasPrefix(text, taskNotification) && strings.Contains(text, "<status>") {
		a.drop(func(item status.Item) bool {
			return item.Kind != status.Task && strings.Contains(text, "<task-id>"+item.ID+"<")
		})
	}
}

func (a *activity) toolEnded(e hookserver.Event, now time.Time) {
	in, out := e.Arguments(), e.Response
	switch e.Tool {
	case "Agent":
		if a.find(status.Subagent, out.AgentID) != nil || out.Status == "async_launched" {
			a.put(status.Subagent, out.AgentID, in.Description, now)
		}
	case "Bash", "PowerShell":
		a.put(status.Shell, out.ShellID, in.Command, now)
	case "Monitor":
		a.put(status.Shell, out.TaskID, in.Description, now)
	case "Workflow":
		a.put(status.Workflow, out.TaskID, out.Summary, now)
	case "CronCreate":
		a.put(status.Schedule, out.ID, in.Prompt, now)
	case "CronDelete":
		a.drop(func(item status.Item) bool { return item.Kind == status.Schedule && item.ID == in.ID })
	case "TaskCreate":
		a.put(status.Task, out.Task.ID, in.Subject, now)
	case "TaskUpdate":
		a.updateTask(in.TaskID, in.Subject, in.Status, now)
	case "TodoWrite":
		if e.Agent == "" {
			a.dropKinds(status.Task)
			for i, todo := range in.Todos {
				a.updateTask(strconv.Itoa(i+1), todo.Content, todo.Status, now)
			}
		}
	}
}

func (a *activity) updateTask(id, title, progress string, now time.Time) {
	if progress == "deleted" {
		a.drop(func(item status.Item) bool { return item.Kind == status.Task && item.ID == id })
		return
	}
	a.put(status.Task, id, title, now)
	if item := a.find(status.Task, id); item != nil && progress != "" {
		item.Done = progress == "completed"
	}
}

// replace takes Stop's lists, which are complete.
func (a *activity) replace(e hookserver.Event, now time.Time) {
	a.drop(func(item status.Item) bool {
		return item.Kind != status.Task &&
			!slices.ContainsFunc(e.Background, func(t hookserver.BackgroundTask) bool { return t.ID == item.ID }) &&
			!slices.ContainsFunc(e.Crons, func(c hookserver.Cron) bool { return c.ID == item.ID })
	})
	for _, task := range e.Background {
		a.put(kindOf(task.Type), task.ID, cmp.Or(task.Command, task.Description), now)
	}
	for _, cron := range e.Crons {
		a.put(status.Schedule, cron.ID, cron.Prompt, now)
	}
}

// report takes an OSC 7501 record about one item. A teammate's ends whenever it pauses.
func (a *activity) report(r status.Report, now time.Time) {
	if r.State == status.ReportWorking || r.State == status.ReportBlocked {
		if a.find(status.Subagent, r.ID) != nil {
			a.put(status.Subagent, r.ID, r.Title, now)
		}
		return
	}
	a.drop(func(item status.Item) bool {
		return item.ID == r.ID && item.Kind != status.Teammate && item.Kind != status.Task
	})
}

// AtRest takes a report of rest, which Claude gives only with no agent at work.
func (a *activity) atRest() { a.dropKinds(status.Subagent, status.Workflow) }

func (a *activity) file(fileStatus string) {
	if fileStatus == fileIdle {
		a.dropKinds(status.Shell)
	}
}
