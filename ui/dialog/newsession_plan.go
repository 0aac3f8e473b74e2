package dialog

import (
	"cmp"
	"fmt"
	"time"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/kit"
	"perch/ui/present"
)

// planDelay keeps git from running at every key.
const planDelay = 250 * time.Millisecond

// planner holds what a start in the chosen place would do.
type planner struct {
	// known says that plan or err is set, and is about this place.
	known bool
	plan  service.StartPlan
	err   error
	// named is the name from the task that the plan's branch was made unique from.
	named string
	// asked counts the questions, so that a late answer to an earlier one is dropped.
	asked int
	timer kit.Timer
}

func (p *planner) forget() {
	p.known, p.plan, p.err = false, service.StartPlan{}, nil
	p.asked++
}

func (w *taskWindow) plan() {
	if w.place.Dir == "" {
		return
	}
	p := &w.planner
	p.timer.Stop()
	p.asked++
	asked, client := p.asked, w.folders().machine
	query := service.PlanQuery{Workspace: w.place.Workspace, Dir: cmp.Or(w.place.Checkout.Dir, w.place.Dir), Task: w.task.Text}
	w.Async(func() func() {
		plan, err := api.PlanStart.Call(w.ctx, client, query)
		return func() {
			if asked != p.asked || w.closed() {
				return
			}
			p.known, p.plan, p.err, p.named = true, plan, err, worktree.BranchName(query.Task)
			entered := w.entered
			w.entered = false
			w.draw()
			w.checkouts.Update()
			if entered && err == nil {
				w.enter()
			}
		}
	})
}

// followTask shows the branch's name at once, and asks whether it is taken when the user pauses.
func (w *taskWindow) followTask() {
	if w.closed() || w.starting {
		return
	}
	w.failure = nil
	w.draw()
	if w.planner.plan.Repository && worktree.BranchName(w.task.Text) != w.planner.named {
		w.planner.timer.Start(planDelay, w.plan)
	}
}

// preview says what Enter would do.
func (w *taskWindow) preview() preview {
	plan, c := w.planner.plan, w.checkout()
	switch {
	case w.failure != nil:
		return preview{failure: "Not started: " + w.failure.Error()}
	case w.planner.err != nil:
		return preview{failure: plain.Sentence(w.planner.err.Error())}
	case w.checked && w.place.Dir == "":
		return preview{lead: "Enter asks which folder to work in."}
	case !w.planner.known:
		return preview{}
	case c.Dir != "":
		return preview{lead: "In ", subject: w.written(w.place.Machine, c.Dir), warning: w.othersWarning()}
	}
	p := preview{lead: "On the branch ", subject: plain.Line(cmp.Or(c.Branch, plan.Branch), longestBranch), noSetup: plan.Setup == ""}
	if name := worktree.BranchName(w.task.Text); c.Branch == "" && name != w.planner.named {
		p.subject = name
	}
	if len(plan.Copies) > 0 {
		p.rest += " · copies " + firstAndCount(plan.Copies)
	}
	if plan.Setup != "" {
		p.rest += " · runs " + plain.Line(plan.Setup, longestMessage) + " first"
	}
	return p
}

func (w *taskWindow) othersWarning() string {
	names := quotedNames(w.Machine.Sessions.Get(), w.planner.plan.Others)
	switch len(names) {
	case 0:
		return ""
	case 1:
		return names[0] + " works here too, so their edits may collide."
	}
	return firstAndCount(names) + " work here too, so their edits may collide."
}

func quotedNames(all []sessions.Session, ids []sessions.ID) (names []string) {
	for _, id := range ids {
		if s, listed := sessions.ByID(all, id); listed {
			names = append(names, "“"+present.ShortName(s)+"”")
		}
	}
	return names
}

func firstAndCount(names []string) string {
	first := plain.Line(names[0], 60)
	if len(names) == 1 {
		return first
	}
	return fmt.Sprintf("%s and %d more", first, len(names)-1)
}
