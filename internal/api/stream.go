package api

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
)

// Stream takes a request and yields values for as long as its caller wants them.
type Stream[Request, Value any] struct{ declaration }

func stream[S, Request, Value any](name string, who Callers, method func(S, context.Context, Request) iter.Seq[Value]) Stream[Request, Value] {
	s := Stream[Request, Value]{declaration{name, who}}
	declare[S, Request, Value](s.declaration, func(svc S) func(context.Context, Request) iter.Seq[Value] {
		return func(ctx context.Context, request Request) iter.Seq[Value] { return method(svc, ctx, request) }
	}, func(client *Client, w http.ResponseWriter, r *http.Request, request Request) {
		sendEach(w, s.Watch(r.Context(), client, request))
	})
	return s
}

// Watch yields the values until ctx ends, or the app goes.
func (s Stream[Request, Value]) Watch(ctx context.Context, client *Client, request Request) iter.Seq[Value] {
	client, err := client.route(ctx, s.name, &request)
	if err != nil {
		return func(func(Value) bool) {} // as if the app had gone
	}
	if handler, ok := client.handlers[s.name].(func(context.Context, Request) iter.Seq[Value]); ok {
		return handler(ctx, request)
	}
	return func(yield func(Value) bool) {
		_ = receiveEach(ctx, client, s.name, request, yield) // Client.Watch tells of a lost app
	}
}

// Handle is as for a Call.
func (s Stream[Request, Value]) Handle(client *Client, handler func(context.Context, Request) iter.Seq[Value]) {
	client.handlers[s.name] = handler
}

func sendEach[Value any](w http.ResponseWriter, values iter.Seq[Value]) {
	encoder, control := json.NewEncoder(w), http.NewResponseController(w)
	for value := range values {
		if encoder.Encode(value) != nil || control.Flush() != nil {
			return
		}
	}
}

// receiveEach returns nil only if yield has asked it to stop.
func receiveEach[Value any](ctx context.Context, client *Client, name string, request any, yield func(Value) bool) error {
	response, err := client.post(ctx, name, request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return readFailure(response, nil)
	}
	for decoder := json.NewDecoder(response.Body); ; {
		if body, isFar := response.Body.(*bounded); isFar {
			body.left = maxValue
		}
		var value Value
		if err := decoder.Decode(&value); err != nil {
			return fmt.Errorf("the connection to the app was lost: %w", err)
		}
		client.received(&value)
		if !yield(value) {
			return nil
		}
	}
}
