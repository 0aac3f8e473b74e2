package remote

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/base/qualified"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/machine"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/launch"
	"perch/sessions/search"
	"perch/sessions/status"
)

// role is what a string in a request, a result or a snapshot is.
type role int

const (
	text role = iota
	// id is one of a type of its own.
	id
	// ref is a plain string that holds an id, or a name in its place.
	ref
	// line is text that views take to be short and printable.
	line
	// message is an agent's last, of several lines.
	message
)

func (r role) namesThing() bool { return r == id || r == ref }

func roleOfType(t reflect.Type) role {
	switch t {
	case reflect.TypeFor[sessions.ID](), reflect.TypeFor[workspace.ID](), reflect.TypeFor[worktree.ID](),
		reflect.TypeFor[prompts.ID](), reflect.TypeFor[schedule.Job]():
		return id
	case reflect.TypeFor[status.State]():
		return line
	}
	return text
}

// roleOfField relies on a convention. Features know no id's type, and call a string that holds one Session or Workspace.
func roleOfField(in reflect.Type, field string) role {
	among := func(names string) bool { return slices.Contains(strings.Fields(names), field) }
	switch in {
	case reflect.TypeFor[service.Listed](), reflect.TypeFor[service.ListedPrompt]():
		return line // their Workspace is a name to show
	case reflect.TypeFor[status.Request](), reflect.TypeFor[status.Item](), reflect.TypeFor[service.Note](),
		reflect.TypeFor[search.About](), reflect.TypeFor[service.Problem](), reflect.TypeFor[service.Stats](), reflect.TypeFor[machine.Host](),
		reflect.TypeFor[status.PlanLimit](), reflect.TypeFor[pullowner.Summary]():
		return line
	case reflect.TypeFor[status.Turn]():
		if field == "Message" {
			return message
		}
		return line
	case reflect.TypeFor[sessions.Session](), reflect.TypeFor[status.Snapshot](), reflect.TypeFor[workspace.Workspace](), reflect.TypeFor[prompts.Prompt](),
		reflect.TypeFor[search.Hit](), reflect.TypeFor[search.Results](), reflect.TypeFor[service.ConversationRef]():
		if among("Name Tail Title LastLine Warning Snippet Model PermissionMode Effort Command ChildCommands Lacks") {
			return line
		}
		if field == "Conversation" { // one that no session has is found by this alone
			return ref
		}
	case reflect.TypeFor[pullowner.HeldPrompt](), reflect.TypeFor[service.Conflict]():
		if among("Owner With") {
			return ref
		}
	}
	if field == "Session" || field == "Workspace" {
		return ref
	}
	return text
}

// rewrite edits the strings in *value that are more than text, and drops any environment.
// It copies whatever that refers to, which may be shared.
func rewrite(value any, edit func(role, string) string) {
	rewriteValue(reflect.ValueOf(value).Elem(), text, edit)
}

func rewriteValue(v reflect.Value, inField role, edit func(role, string) string) {
	rewritten := func(part reflect.Value) reflect.Value {
		own := reflect.New(part.Type()).Elem()
		own.Set(part)
		rewriteValue(own, inField, edit)
		return own
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() || field.Anonymous && field.Type.Kind() == reflect.Struct {
				rewriteValue(v.Field(i), roleOfField(v.Type(), field.Name), edit)
			}
		}
	case v.IsZero():
	case kind == reflect.String:
		if r := cmp.Or(roleOfType(v.Type()), inField); r != text {
			v.SetString(edit(r, v.String()))
		}
	case v.Type() == reflect.TypeFor[launch.Env]():
		v.SetZero()
	case kind == reflect.Pointer:
		v.Set(rewritten(v.Elem()).Addr())
	case kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		own := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(own, v)
		for i := range own.Len() {
			rewriteValue(own.Index(i), inField, edit)
		}
		v.Set(own)
	case kind == reflect.Map:
		own := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, element := range v.Seq2() {
			own.SetMapIndex(rewritten(key), rewritten(element))
		}
		v.Set(own)
	}
}

const (
	maxID   = 80
	maxLine = 600
)

// adopt makes what a machine has sent fit for use here. Whatever its ids were, they are now that machine's.
func adopt(value any, machine string) {
	_, isConflicts := value.(*map[sessions.ID][]service.Conflict)
	_, isListing := value.(*[]service.Listed)
	rewrite(value, func(r role, s string) string {
		switch {
		case r == line:
			return plain.Line(s, maxLine)
		case r == message:
			return status.Turn{Message: s}.Printable().Message
		case r == ref && s == service.WithBase && (isConflicts || isListing):
			return s
		}
		return qualified.Join(cmp.Or(strings.Map(idRune, plain.Line(s, maxID)), "_"), machine)
	})
}

// idRune keeps an id from reading as a path, as several words or as another machine's.
func idRune(r rune) rune {
	if strings.ContainsRune(`@/\ `, r) {
		return '_'
	}
	return r
}
