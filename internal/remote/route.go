package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"perch/internal/api"
	"perch/internal/base/qualified"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/machine"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions/keeper"
)

// Route sends a call to the machine that is named, or that has the ids in its request.
func (m *Machines) Route(ctx context.Context, call, named string, request any) (*api.Client, error) {
	if named != "" {
		if _, err := machine.Find(m.Client.Machines.Get(), named); err != nil {
			return nil, err
		}
	}
	if named == "" && len(m.views.Get()) == 0 || m.staying[call] || m.isHeldHere(request) {
		return nil, nil
	}
	name, err := m.machineFor(named, request)
	if name == "" || err != nil {
		return nil, err
	}
	v, _ := m.view(name)
	switch _, isAgent := service.AgentOf(ctx); {
	case isAgent: // the machine would take it for the user
		return nil, keeper.ErrAgent
	case call == api.OpenFolder.String(), call == api.OpenFile.String():
		return nil, fmt.Errorf("it is on %s, and only this machine's files can be shown", name)
	case v.client == nil:
		return nil, api.Unreachable(name)
	}
	unqualify(request, name)
	return v.client, nil
}

// clientFor is Route for the handler of a call that stays on the desktop. It gives this machine's own client too.
func (m *Machines) clientFor(request any) (*api.Client, error) {
	name, err := m.machineFor("", request)
	if name == "" || err != nil {
		return m.own, err
	}
	unqualify(request, name)
	if v, _ := m.view(name); v.client != nil {
		return v.client, nil
	}
	return nil, api.Unreachable(name)
}

// isHeldHere reports whether a request is a prompt that this Perch has held, on its way to any machine.
func (m *Machines) isHeldHere(request any) bool {
	held, isHeld := request.(*pullowner.HeldPrompt)
	return isHeld && slices.Contains(m.own.PullOwners.Get().Held, *held)
}

// machineFor returns the empty name for this machine. Where one is named, a plain id is taken to be its own.
func (m *Machines) machineFor(named string, request any) (string, error) {
	var names []string
	probe := reflect.New(reflect.TypeOf(request).Elem())
	probe.Elem().Set(reflect.ValueOf(request).Elem())
	rewrite(probe.Interface(), func(r role, s string) string {
		if _, known := m.view(qualified.Machine(s)); known && r.namesThing() {
			names = append(names, qualified.Machine(s))
		} else if r == id {
			names = append(names, named)
		}
		return s
	})
	name := cmp.Or(named, cmp.Or(names...))
	if slices.ContainsFunc(names, func(other string) bool { return other != name }) {
		return "", errors.New("those are on different machines, and each machine keeps its own sessions, workspaces and prompts")
	}
	return name, nil
}

// unqualify rewrites a request with the ids that a machine knows.
func unqualify(request any, machine string) {
	own := func(s string) string { return strings.TrimSuffix(s, "@"+machine) }
	rewrite(request, func(r role, s string) string {
		if r.namesThing() {
			return own(s)
		}
		return s
	})
	switch request := request.(type) {
	case *string: // an id or a name to find
		*request = own(*request)
	case *workspace.Workspace: // the State has it with its machine
		request.Name = own(request.Name)
	}
}
