package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"perch/internal/feature/board"
	"perch/internal/feature/github"
	"perch/internal/feature/settings"
	"perch/internal/feature/update"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions/agent"
	"perch/sessions/keeper"
	"perch/sessions/launch"
)

// serve runs services on an empty home, and returns a client in process and one on the socket.
func serve(t *testing.T) (direct, remote *Client) {
	home := persist.HomeAt(t.TempDir())
	if err := home.Make(); err != nil {
		t.Fatal(err)
	}
	services := service.New(service.Config{
		Home: home, Log: slog.New(slog.DiscardHandler), Settings: settings.NewStore(home), Updater: update.New(update.Origin{}, "test", ""),
		Headless: true, LoginEnv: func() (launch.Env, error) { return nil, nil },
	})
	listener, err := Listen(home)
	if err != nil {
		t.Fatal(err)
	}
	direct = InProcess(services)
	var serving sync.WaitGroup
	serving.Go(func() { Serve(t.Context(), listener, home, direct, "test") })
	t.Cleanup(serving.Wait)
	return direct, OnSocket(home)
}

func TestAWatchedStateFollowsTheApps(t *testing.T) {
	direct, remote := serve(t)
	if _, err := AddWorkspace.Call(t.Context(), direct, workspace.Workspace{Name: "orchard", Dir: t.TempDir()}); err != nil {
		t.Fatal(err)
	}
	watching, err := remote.Watch(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	w, err := remote.Workspace("orchard")
	if err != nil {
		t.Fatalf("the first State lacks it: %v", err)
	}
	if _, err := RemoveWorkspace.Call(t.Context(), remote, w.ID); err != nil {
		t.Fatal(err)
	}
	for list := range remote.Workspaces.Watch(watching) {
		if len(list) == 0 {
			return
		}
	}
	t.Fatal(context.Cause(watching))
}

func TestAStreamYieldsOverTheSocket(t *testing.T) {
	_, remote := serve(t)
	w, err := AddWorkspace.Call(t.Context(), remote, workspace.Workspace{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	add := sync.OnceFunc(func() {
		if _, err := AddCard.Call(t.Context(), remote, service.NewCard{Workspace: w.ID, Draft: board.Draft{Title: "Prune"}}); err != nil {
			t.Fatal(err)
		}
	})
	for now := range WatchBoard.Watch(t.Context(), remote, w.ID) {
		if len(now.Cards) == 1 && now.Cards[0].Title == "Prune" {
			return
		}
		add()
	}
	t.Fatal("the stream ended without the card")
}

func TestAnErrorKeepsItsKindAndItsResultOverTheSocket(t *testing.T) {
	direct, remote := serve(t)
	if err := ShowSidebar.Call(t.Context(), remote); !errors.Is(err, service.ErrHeadless) {
		t.Errorf("got %v", err)
	}

	blocked := agent.Delivery{Outcome: agent.Blocked, Reason: "not on Fridays"}
	Send.Handle(direct, func(context.Context, service.Message) (agent.Delivery, error) {
		return blocked, fmt.Errorf("%w: not on Fridays", keeper.ErrBlocked)
	})
	if got, err := Send.Call(t.Context(), remote, service.Message{}); got != blocked || !errors.Is(err, keeper.ErrBlocked) {
		t.Errorf("got %+v, %v", got, err)
	}

	limited := github.Error{Kind: github.RateLimited, Cause: "too many", Fix: "wait", Until: time.Unix(1e9, 0).UTC()}
	ReopenIssue.Handle(direct, func(context.Context, service.Numbered) error { return &limited })
	if err := ReopenIssue.Call(t.Context(), remote, service.Numbered{}); *github.AsError(err) != limited {
		t.Errorf("got %#v", github.AsError(err))
	}
}

func TestAnAgentMayOnlyListSessionsAndOpenPages(t *testing.T) {
	direct, _ := serve(t)
	var allowed []string
	for _, name := range append(routeNames(), watchName) {
		response := httptest.NewRecorder()
		request := httptest.NewRequestWithContext(service.AsAgent(t.Context(), 1), http.MethodPost, "/"+name, strings.NewReader("not JSON"))
		handler(direct, "test").ServeHTTP(response, request)
		if response.Code != http.StatusForbidden {
			allowed = append(allowed, name)
		}
	}
	if want := []string{"list", "open"}; !slices.Equal(allowed, want) {
		t.Errorf("it may call %q, want %q", allowed, want)
	}
}

func routeNames() (names []string) {
	for _, r := range routes {
		names = append(names, r.name)
	}
	slices.Sort(names)
	return names
}

// A field that JSON leaves out would make a call behave differently in process and on the socket.
func TestEverythingThatIsDeclaredSurvivesJSON(t *testing.T) {
	onlyInTheApp := []string{
		"Request.Follow", "Request.Foreign", "Request.Session", "Request.Workspace", "Request.Folder",
		"Spec.ID", "Spec.Scheduled", "Spec.Task", "Losses.FullDigest", "Session.Earlier", "Workspace.Error", "Prompt.Error",
		"PullDetail.node", "IssueDetail.node", "Error.timedOut", "Error.unsure",
	}
	seen := map[reflect.Type]bool{}
	var check func(reflect.Type)
	check = func(typ reflect.Type) {
		if seen[typ] || typ.Implements(reflect.TypeFor[json.Marshaler]()) {
			return
		}
		seen[typ] = true
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			check(typ.Elem())
		case reflect.Interface, reflect.Func, reflect.Chan:
			t.Errorf("a %v cannot travel", typ)
		case reflect.Struct:
			for field := range typ.Fields() {
				switch name := typ.Name() + "." + field.Name; {
				case slices.Contains(onlyInTheApp, name):
				case !field.IsExported() || field.Tag.Get("json") == "-":
					t.Errorf("%s does not travel", name)
				default:
					check(field.Type)
				}
			}
		}
	}
	for _, r := range routes {
		check(r.request)
		check(r.result)
	}
	for field, value := range reflect.ValueOf(*Unconnected().State).Fields() {
		if value.IsNil() {
			t.Fatalf("State.%s is not among the snapshots", field.Name)
		}
		get, _ := field.Type.MethodByName("Get")
		check(get.Type.Out(0))
	}
}
