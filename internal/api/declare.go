package api

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"reflect"

	"perch/internal/service"
)

// Callers says who may make a call.
type Callers int

const (
	// User is any process but one that an agent started, which could otherwise approve its own requests.
	User Callers = iota
	// Anyone includes those.
	Anyone
)

// declaration is what every kind of call has.
type declaration struct {
	name    string
	callers Callers
}

// String is the name that the call travels under.
func (d declaration) String() string { return d.name }

// route is what the app does with a declaration.
type route struct {
	declaration
	// request and result are the types that travel.
	request, result reflect.Type
	bind            func(*Client, *service.Services)
	serve           func(*Client, http.ResponseWriter, *http.Request)
}

// routes is filled as the calls are declared.
var routes []route

// declare registers a call. bind returns its handler, given the service of type S.
func declare[S, Request, Result, Handler any](d declaration, bind func(S) Handler, serve func(*Client, http.ResponseWriter, *http.Request, Request)) {
	routes = append(routes, route{
		declaration: d, request: reflect.TypeFor[Request](), result: reflect.TypeFor[Result](),
		bind: func(c *Client, all *service.Services) { c.handlers[d.name] = bind(serviceOf[S](all)) },
		serve: func(c *Client, w http.ResponseWriter, r *http.Request) {
			var request Request
			body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
			if err := cmp.Or(err, json.Unmarshal(body, &request)); err != nil {
				http.Error(w, "bad request: "+err.Error(), http.StatusBadRequest)
				return
			}
			serve(c, w, r, request)
		},
	})
}

func serviceOf[S any](all *service.Services) S {
	for field, value := range reflect.ValueOf(all).Elem().Fields() {
		if field.Type == reflect.TypeFor[S]() {
			s, _ := reflect.TypeAssert[S](value)
			return s
		}
	}
	panic("service.Services has no " + reflect.TypeFor[S]().String())
}

// none is the request or the result of a call that has none.
type none = struct{}

// Call takes a request and gives a result.
type Call[Request, Result any] struct{ declaration }

func call[S, Request, Result any](name string, who Callers, method func(S, context.Context, Request) (Result, error)) Call[Request, Result] {
	c := Call[Request, Result]{declaration{name, who}}
	declare[S, Request, Result](c.declaration, func(s S) func(context.Context, Request) (Result, error) {
		return func(ctx context.Context, request Request) (Result, error) { return method(s, ctx, request) }
	}, func(client *Client, w http.ResponseWriter, r *http.Request, request Request) {
		result, err := c.Call(r.Context(), client, request)
		reply(w, result, err)
	})
	return c
}

// Call makes the call. On a socket it gives up once the app stops answering.
func (c Call[Request, Result]) Call(ctx context.Context, client *Client, request Request) (Result, error) {
	var result Result
	client, err := client.route(ctx, c.name, &request)
	if err != nil {
		return result, err
	}
	if handler, ok := client.handlers[c.name].(func(context.Context, Request) (Result, error)); ok {
		return handler(ctx, request)
	}
	err = client.exchange(ctx, c.name, request, &result)
	client.received(&result)
	return result, err
}

// Handle has an Unconnected or Routed client answer the call. It must come before the client is used.
func (c Call[Request, Result]) Handle(client *Client, handler func(context.Context, Request) (Result, error)) {
	client.handlers[c.name] = handler
}

// Action is a call with no result.
type Action[Request any] struct{ call Call[Request, none] }

func action[S, Request any](name string, who Callers, method func(S, context.Context, Request) error) Action[Request] {
	return Action[Request]{call(name, who, func(s S, ctx context.Context, request Request) (none, error) {
		return none{}, method(s, ctx, request)
	})}
}

// Call makes the call.
func (a Action[Request]) Call(ctx context.Context, client *Client, request Request) error {
	_, err := a.call.Call(ctx, client, request)
	return err
}

// Handle is as for a Call.
func (a Action[Request]) Handle(client *Client, handler func(context.Context, Request) error) {
	a.call.Handle(client, func(ctx context.Context, request Request) (none, error) { return none{}, handler(ctx, request) })
}

// Callers is who may make the call.
func (a Action[Request]) Callers() Callers { return a.call.callers }

// String is the name that the call travels under.
func (a Action[Request]) String() string { return a.call.name }

// Query is a call with no request.
type Query[Result any] struct{ call Call[none, Result] }

func query[S, Result any](name string, who Callers, method func(S, context.Context) (Result, error)) Query[Result] {
	return Query[Result]{call(name, who, func(s S, ctx context.Context, _ none) (Result, error) { return method(s, ctx) })}
}

// Call makes the call.
func (q Query[Result]) Call(ctx context.Context, client *Client) (Result, error) {
	return q.call.Call(ctx, client, none{})
}

// String is the name that the call travels under.
func (q Query[Result]) String() string { return q.call.name }

// Callers is who may make the call.
func (q Query[Result]) Callers() Callers { return q.call.callers }

// Handle is as for a Call.
func (q Query[Result]) Handle(client *Client, handler func(context.Context) (Result, error)) {
	q.call.Handle(client, func(ctx context.Context, _ none) (Result, error) { return handler(ctx) })
}

// Command is a call with neither a request nor a result.
type Command struct{ action Action[none] }

func command[S any](name string, who Callers, method func(S, context.Context) error) Command {
	return Command{action(name, who, func(s S, ctx context.Context, _ none) error { return method(s, ctx) })}
}

// Call makes the call.
func (c Command) Call(ctx context.Context, client *Client) error {
	return c.action.Call(ctx, client, none{})
}

// Handle is as for a Call.
func (c Command) Handle(client *Client, handler func(context.Context) error) {
	c.action.Handle(client, func(ctx context.Context, _ none) error { return handler(ctx) })
}
