package github

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"perch/internal/base/plain"
	"perch/internal/tool/gh"
	"perch/internal/tool/git"
)

// Pull is a pull request.
type Pull struct {
	Repo    gh.Repo   `json:"repo"`
	Number  int       `json:"number"`
	Title   string    `json:"title"`
	URL     string    `json:"url"`
	Author  string    `json:"author"`
	Draft   bool      `json:"draft"`
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	Checks  gh.Checks `json:"checks"`
	Review  gh.Review `json:"review"`
	// Branch is to be merged into Base. Both are as git spells them, and want plain.Line to be shown.
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Head and BaseCommit are the commits at the ends of those two.
	Head       string `json:"head"`
	BaseCommit string `json:"base_commit"`
	// Fork says that Branch is in another repository: HeadRepo, unless that has been deleted.
	Fork     bool    `json:"fork"`
	HeadRepo gh.Repo `json:"head_repo"`
	Added    int     `json:"added"`
	Removed  int     `json:"removed"`
	Files    int     `json:"files"`
}

// ID is the same for as long as the pull request exists.
func (p Pull) ID() string { return stableID("pull", p.Repo, p.Number) }

func stableID(kind string, repo gh.Repo, number int) string {
	return fmt.Sprintf("%s:%s/%s#%d", kind, repo.Host, repo, number)
}

const pullFields = `number title author { login } isDraft createdAt updatedAt headRefName headRefOid baseRefName baseRefOid
	isCrossRepository headRepository { nameWithOwner } additions deletions changedFiles ` + gh.PullStatusFields

type pullNode struct {
	gh.PullStatus
	Number, Additions, Deletions, ChangedFiles       int
	Title                                            string
	HeadRefName, HeadRefOID, BaseRefName, BaseRefOID string
	Author                                           actor
	IsDraft, IsCrossRepository                       bool
	CreatedAt, UpdatedAt                             time.Time
	HeadRepository                                   struct{ NameWithOwner string }
}

func (c Client) pull(n pullNode, errs gh.Errors) Pull {
	p := Pull{
		Repo: c.Repo, Number: n.Number, Title: plain.Line(n.Title, maxTitle), URL: c.page("pull", n.Number), Author: n.Author.name(errs), Draft: n.IsDraft,
		Created: n.CreatedAt, Updated: n.UpdatedAt, Review: n.Review(errs), Branch: n.HeadRefName, Base: n.BaseRefName,
		Head: n.HeadRefOID, BaseCommit: n.BaseRefOID, Fork: n.IsCrossRepository, Added: n.Additions, Removed: n.Deletions, Files: n.ChangedFiles,
	}
	p.Checks, _ = n.Checks(errs)
	if owner, name, ok := strings.Cut(n.HeadRepository.NameWithOwner, "/"); ok {
		p.HeadRepo = gh.NewRepo(c.Repo.Host, owner, name)
	}
	return p
}

// Pulls reads a page of the open pull requests, newest first.
func (c Client) Pulls(ctx context.Context, after string) (Page[Pull], error) {
	const query = `query PerchPulls($owner: String!, $name: String!, $first: Int!, $after: String) { repository(owner: $owner, name: $name) {
		pullRequests(states: OPEN, first: $first, after: $after, orderBy: {field: CREATED_AT, direction: DESC}) {
		` + pageFields + ` nodes { ` + pullFields + ` } } } }`
	return readPage(c, "pulls", PageSize, func(size int) (*connection[pullNode], gh.Errors, error) {
		r, errs, err := read[struct{ PullRequests *connection[pullNode] }](ctx, c, query, variables{First: size, After: after})
		return r.PullRequests, errs.Under("pullRequests"), err
	}, c.pull)
}

// OpenIn returns what the first page of open pull requests tells of one with some ID.
func OpenIn(first Page[Pull]) func(id string) (open, known bool) {
	return func(id string) (open, known bool) {
		number, _ := strconv.Atoi(id[strings.LastIndexByte(id, '#')+1:]) // it is compared whole below
		if first.Missing != nil || id != stableID("pull", first.Repo, number) {
			return false, false
		}
		open = slices.ContainsFunc(first.Items, func(p Pull) bool { return p.Number == number })
		return open, open || first.Next == "" || slices.ContainsFunc(first.Items, func(p Pull) bool { return p.Number < number })
	}
}

// CheckCommits fails unless both of p's ends are commit ids, and so safe in a path or among arguments.
func (p Pull) CheckCommits() error {
	if commit := regexp.MustCompile(`^[0-9a-f]{40,64}$`); !commit.MatchString(p.BaseCommit) || !commit.MatchString(p.Head) {
		return fmt.Errorf("#%d has no commits to compare", p.Number)
	}
	return nil
}

// Diff returns the unified diff of p's own Head, whatever has been pushed since. GitHub refuses a large one.
func (c Client) Diff(ctx context.Context, p Pull) ([]byte, error) {
	if err := p.CheckCommits(); err != nil {
		return nil, err
	}
	// Past the limits that GitHub states, its answer could be cut short.
	if p.Files > 300 || p.Added+p.Removed > 20_000 {
		return nil, &Error{Kind: TooLarge, Cause: "the diff is too large for GitHub to give"}
	}
	diff, err := c.download(ctx, fmt.Sprintf("repos/%s/compare/%s...%s", c.Repo, p.BaseCommit, p.Head), "--header", "Accept: application/vnd.github.diff")
	switch failure := AsError(err); {
	case failure == nil:
		return diff, nil
	case failure.Kind == Refused && ctx.Err() == nil: // by 406, 422 or a time-out, as it happens
		return nil, &Error{Kind: TooLarge, Cause: failure.Cause}
	}
	return nil, err
}

// Ref is where p's own repository keeps its commits, whichever one its branch is in.
func (p Pull) Ref(remotes []Remote) git.Upstream {
	return git.Upstream{Remote: remotes[0].Name, Ref: fmt.Sprintf("refs/pull/%d/head", p.Number)}
}

// Foreign reports whether p comes from a fork other than the user's own, which is origin.
func (p Pull) Foreign(remotes []Remote) bool {
	return p.Fork && !slices.ContainsFunc(remotes, func(r Remote) bool { return r.Name == "origin" && r.Repo.Is(p.HeadRepo) })
}

// LocalBranch returns the name for p's branch in a checkout with those remotes, and what it follows. A stranger's
// fork gets a name of its own, since the stranger's may be that of one of the user's branches, such as main.
func (p Pull) LocalBranch(remotes []Remote) (string, git.Upstream) {
	ref := "refs/heads/" + p.Branch
	i := slices.IndexFunc(remotes, func(r Remote) bool { return !p.Fork || r.Repo.Is(p.HeadRepo) })
	own := fmt.Sprintf("pr-%d-%s", p.Number, p.Branch)
	switch {
	case !p.Foreign(remotes):
		return p.Branch, git.Upstream{Remote: remotes[i].Name, Ref: ref}
	case i >= 0:
		return own, git.Upstream{Remote: remotes[i].Name, Ref: ref, Also: git.Alias{Remote: remotes[i].Name, Ref: ref}}
	}
	upstream := p.Ref(remotes)
	upstream.Also = git.Alias{Remote: "https://" + p.Repo.Host + "/" + p.HeadRepo.String(), Ref: ref} // as gh pr checkout leaves it
	return own, upstream
}
