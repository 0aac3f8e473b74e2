package api

import (
	"context"

	"perch/internal/feature/github"
	"perch/internal/service"
)

// NewFeed returns a feed of a list on GitHub, which also reads again after each change made from that machine. It does no I/O.
func NewFeed[T github.Item](client *Client, pages Call[service.Query, github.Page[T]], q service.Query) *github.Feed[T] {
	page := func(ctx context.Context, q service.Query) (github.Page[T], error) { return pages.Call(ctx, client, q) }
	return github.NewFeed(service.Pager(q, page), client.GitHubEdited)
}
