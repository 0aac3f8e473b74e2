package dialog

import (
	"cmp"
	"slices"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/feature/settings"
	"perch/internal/tool/git"
	"perch/ui/glyph"
	"perch/ui/kit"
)

const longestBranch = 255

// outsideRepository reports whether it is known that no worktree can be made.
func (w *taskWindow) outsideRepository() bool {
	return w.planner.known && w.planner.err == nil && !w.planner.plan.Repository
}

// checkout is the chosen one, as far as the repository allows it.
func (w *taskWindow) checkout() settings.Checkout {
	chosen, plan := w.place.Checkout, w.planner.plan
	switch {
	case w.outsideRepository():
		return settings.Checkout{Dir: w.place.Dir}
	case plan.Repository && !w.hasBranch(chosen.Base):
		chosen.Base = "" // it has been deleted since
	}
	return chosen
}

func (w *taskWindow) hasBranch(name string) bool {
	return slices.ContainsFunc(w.planner.plan.Branches, func(b git.Branch) bool { return b.Name == name })
}

func (w *taskWindow) checkoutLabel() string {
	switch c := w.checkout(); {
	case c.Dir == "" && c.Branch != "":
		return "New worktree on " + plain.Line(c.Branch, longestBranch)
	case c.Dir == "" && cmp.Or(c.Base, w.planner.plan.Base) != "":
		return "New worktree from " + plain.Line(cmp.Or(c.Base, w.planner.plan.Base), longestBranch)
	case c.Dir == "":
		return "New worktree"
	case c.Dir == w.place.Dir:
		return "In this folder"
	default:
		return "In " + folderName(c.Dir)
	}
}

func (w *taskWindow) chooseCheckout(c settings.Checkout) {
	if c.Dir != w.place.Checkout.Dir {
		w.planner.plan.Others = nil // they are those of another checkout
	}
	w.place.Checkout, w.failure = c, nil
	w.setPlace(w.place)
	w.remember()
}

// findCheckouts offers each branch to start from and to work on, and the text as the name of a new one.
func (w *taskWindow) findCheckouts(text string, show func(kit.Found)) {
	if !w.planner.known {
		show(kit.Found{Partial: true, Note: "Reading the branches…"})
		return
	}
	if w.outsideRepository() {
		show(kit.Found{Note: "This folder is in no repository that has a commit."})
		return
	}
	text = strings.TrimSpace(text)
	plan, chosen := w.planner.plan, w.checkout()
	option := func(c settings.Checkout, shape glyph.Shape, label, detail string) kit.Option {
		return kit.Option{Label: plain.Line(label, longestBranch), Detail: detail, Shape: shape, Current: c == chosen, Choose: func() { w.chooseCheckout(c) }}
	}
	var options []kit.Option
	if text == "" {
		options = append(options,
			option(settings.Checkout{}, glyph.Plus, "New worktree from "+cmp.Or(plan.Base, "the default branch"), ""),
			option(settings.Checkout{Dir: w.place.Dir}, glyph.Folder, "In this folder", w.written(w.place.Machine, w.place.Dir)))
	}
	for _, b := range branchesMatching(plan.Branches, text) {
		switch {
		case b.Name != plan.Base:
			options = append(options, option(settings.Checkout{Base: b.Name}, glyph.Plus, "New worktree from "+b.Name, ""))
		case text != "":
			options = append(options, option(settings.Checkout{}, glyph.Plus, "New worktree from "+b.Name, ""))
		}
		switch {
		case b.Checkout == "":
			options = append(options, option(settings.Checkout{Branch: b.Name}, glyph.Branch, "Work on "+b.Name, "in a new worktree"))
		case b.Checkout != w.place.Dir || text != "":
			options = append(options, option(settings.Checkout{Dir: b.Checkout}, glyph.Branch, "Work on "+b.Name, "in "+w.written(w.place.Machine, b.Checkout)))
		}
	}
	if name := cmp.Or(text, chosen.Branch); name != "" && !w.hasBranch(name) {
		options = append(options, option(settings.Checkout{Branch: name}, glyph.Branch, "New branch “"+name+"”", "in a new worktree"))
	}
	show(kit.Found{Options: options})
}

// branchesMatching returns those that have text in their name, any of exactly that name first.
func branchesMatching(all []git.Branch, text string) (found []git.Branch) {
	for _, b := range all {
		if b.Name == text {
			found = slices.Insert(found, 0, b)
		} else if containsFold(b.Name, text) {
			found = append(found, b)
		}
	}
	return found
}
