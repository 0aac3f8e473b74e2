package gh

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"perch/internal/demo/fixtures"
	"perch/persist"
)

// Server is a folder that stands for GitHub. It has a bare repository for each project, and in that, the rest of its state.
type Server string

// ServerIn returns the server of a scratch home.
func ServerIn(home string) Server { return Server(filepath.Join(home, ".github")) }

// Bare returns the folder of a project's repository.
func (s Server) Bare(name string) string { return filepath.Join(string(s), name+".git") }

func (s Server) file(name string) string { return filepath.Join(s.Bare(name), "github.json") }

// The types from here on are in the shapes of GitHub's GraphQL API. Perch reads their names in any letter case.

type list[T any] struct {
	TotalCount int
	Nodes      []T
}

func listOf[T any](nodes ...T) list[T] { return list[T]{len(nodes), nodes} }

type label struct{ Name string }

type check struct{ Name, Conclusion, Summary string }

type commitChecks struct {
	StatusCheckRollup struct{ Contexts list[check] }
}

type commitNode struct {
	Commit struct {
		OID               string
		StatusCheckRollup struct{ State string }
	}
}

// item is an issue or a pull request.
type item struct {
	Number                                   int
	ID, Title, Body, URL, State, StateReason string
	Author                                   struct{ Login string }
	CreatedAt, UpdatedAt                     time.Time
	Labels                                   list[label]

	IsDraft                                          bool
	HeadRefName, HeadRefOID, BaseRefName, BaseRefOID string
	ReviewDecision, MergeStateStatus                 string
	Additions, Deletions, ChangedFiles               int
	Commits                                          list[commitNode]
	ReviewThreads                                    list[struct{}]
}

type repository struct {
	Object                                                                       commitChecks
	ID                                                                           string
	HasIssuesEnabled, MergeCommitAllowed, SquashMergeAllowed, RebaseMergeAllowed bool
	ViewerDefaultMergeMethod                                                     string
	PullRequests, Issues                                                         list[*item]
	PullRequest, Issue                                                           *item
	Labels                                                                       list[label]
}

func (r *repository) newItem(kind string, number int, title, body, author string, age time.Duration) *item {
	at := time.Now().Add(-age)
	i := &item{
		Number: number, ID: fmt.Sprint(r.ID, "#", number), Title: title, Body: body, State: "OPEN",
		URL: fmt.Sprintf("%s%s/%s/%d", fixtures.Site, r.ID, kind, number), CreatedAt: at, UpdatedAt: at,
	}
	i.Author.Login = author
	return i
}

func (r *repository) items() []*item { return slices.Concat(r.PullRequests.Nodes, r.Issues.Nodes) }

// Publish puts up a project's pull requests and issues. Its repository must have their branches.
func (s Server) Publish(ctx context.Context, git Git, p fixtures.Project) error {
	r := &repository{ID: p.Name, HasIssuesEnabled: true, MergeCommitAllowed: true, SquashMergeAllowed: true, ViewerDefaultMergeMethod: "SQUASH"}
	r.Labels = listOf(label{"bug"}, label{"idea"})
	for _, pull := range p.Pulls {
		i := r.newItem("pull", pull.Number, pull.Title, pull.Body, pull.Author, pull.Age)
		i.IsDraft, i.ReviewDecision, i.MergeStateStatus = pull.Draft, pull.Review, pull.Merge
		i.HeadRefName, i.BaseRefName = pull.Branch, "main"
		log, err := git(ctx, s.Bare(p.Name), "log", "-1", "--format=%H %P", "--numstat", pull.Branch)
		if err != nil {
			return err
		}
		ids, stats, _ := strings.Cut(log, "\n\n")
		i.HeadRefOID, i.BaseRefOID, _ = strings.Cut(ids, " ")
		for line := range strings.Lines(stats) {
			var added, deleted int
			if _, err := fmt.Sscan(line, &added, &deleted); err != nil {
				return err
			}
			i.Additions, i.Deletions, i.ChangedFiles = i.Additions+added, i.Deletions+deleted, i.ChangedFiles+1
		}
		var head commitNode
		head.Commit.OID, head.Commit.StatusCheckRollup.State = i.HeadRefOID, pull.Checks
		i.Commits = listOf(head)
		r.PullRequests.Nodes = append(r.PullRequests.Nodes, i)
	}
	for _, issue := range p.Issues {
		i := r.newItem("issues", issue.Number, issue.Title, issue.Body, issue.Author, issue.Age)
		if issue.Closed {
			i.State, i.StateReason = "CLOSED", "COMPLETED"
		}
		for _, name := range issue.Labels {
			i.Labels.Nodes = append(i.Labels.Nodes, label{name})
		}
		r.Issues.Nodes = append(r.Issues.Nodes, i)
	}
	return s.save(r)
}

func (s Server) load(name string) (r *repository, err error) {
	data, err := os.ReadFile(s.file(name))
	if err != nil {
		return nil, fmt.Errorf("the demo has no repository %q", name)
	}
	r = &repository{}
	return r, json.Unmarshal(data, r)
}

func (s Server) save(r *repository) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return persist.WriteFile(s.file(r.ID), data)
}

// Git runs git in a folder, and returns what it printed.
type Git func(ctx context.Context, dir string, args ...string) (string, error)

// GitAt returns the git at a path, run with that environment.
func GitAt(path string, env []string) Git {
	return func(ctx context.Context, dir string, args ...string) (string, error) {
		var complaint strings.Builder
		cmd := exec.CommandContext(ctx, path, args...)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, env, &complaint
		out, err := cmd.Output()
		if err != nil {
			err = fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(complaint.String()))
		}
		return string(out), err
	}
}
