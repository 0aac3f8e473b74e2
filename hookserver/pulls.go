package hookserver

import (
	"regexp"
	"slices"
	"strings"
)

const pullURL = `https?://[\w.:-]+/[\w.-]+/[\w.-]+/pull/\d+`

// PullRequestsMade returns the addresses of the pull requests that the event reports as created.
func (e Event) PullRequestsMade() []string {
	switch {
	case e.Name != PostToolUse:
		return nil
	case strings.HasPrefix(e.Tool, "mcp__") && strings.HasSuffix(e.Tool, "create_pull_request"):
		// By its field, since the description that comes back with it may link to others.
		if m := regexp.MustCompile(`"(?:html_)?url":\s*"(` + pullURL + `)"`).FindStringSubmatch(e.Response.Text); m != nil {
			return m[1:]
		}
		return nil
	}
	made := printedByCreate(e.Arguments().Command, e.Response.Text)
	// Claude names only one, however many the command made, and takes gh's "already exists" for one too.
	if pr := e.Response.Git.PR; pr.Action == "created" && pr.URL != "" && !slices.Contains(made, pr.URL) && !strings.Contains(e.Response.Text, alreadyExists) {
		made = append(made, pr.URL)
	}
	return made
}

const alreadyExists = "already exists"

// printedByCreate returns the addresses that gh pr create printed, unless the command could have printed others.
func printedByCreate(command, output string) (urls []string) {
	if !strings.Contains(command, "gh pr create") || strings.Count(command, "gh ") != strings.Count(command, "gh pr create") {
		return nil
	}
	wholeLine, previous := regexp.MustCompile(`^`+pullURL+`$`), ""
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if wholeLine.MatchString(line) && !strings.Contains(previous, alreadyExists) && !strings.Contains(command, line) {
			urls = append(urls, line)
		}
		previous = line
	}
	return urls
}
