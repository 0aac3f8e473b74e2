package hookserver

import (
	"regexp"
	"strings"

	"perch/internal/base/pullurl"
)

// PullRequestsMade returns the addresses of the pull requests that the event reports as created.
func (e Event) PullRequestsMade() []string {
	switch {
	case e.Name == PostToolUseFailure: // what failed may have come later in the command
		return pullurl.Created(e.Arguments().Command, e.Error)
	case e.Name != PostToolUse:
		return nil
	case strings.HasPrefix(e.Tool, "mcp__") && strings.HasSuffix(e.Tool, "create_pull_request"):
		// By its field, since the description that comes back with it may link to others.
		if m := regexp.MustCompile(`"(?:html_)?url":\s*"(` + pullurl.Pattern + `)"`).FindStringSubmatch(e.Response.Text); m != nil {
			return m[1:]
		}
		return nil
	}
	command, output := e.Arguments().Command, e.Response.Text
	if made := pullurl.Created(command, output); len(made) > 0 {
		return made
	}
	// Claude names the last address in the output, whatever printed it, so its word comes second.
	if pr := e.Response.Git.PR; pr.Action == "created" && pr.URL != "" && !strings.Contains(command, pr.URL) && !strings.Contains(output, pullurl.Refusal) {
		return []string{pr.URL}
	}
	return nil
}
