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
	case e.Name == PostToolUseFailure: // what failed may have come later in the command
		return printedByCreate(e.Arguments().Command, e.Error)
	case e.Name != PostToolUse:
		return nil
	case strings.HasPrefix(e.Tool, "mcp__") && strings.HasSuffix(e.Tool, "create_pull_request"):
		// By its field, since the description that comes back with it may link to others.
		if m := regexp.MustCompile(`"(?:html_)?url":\s*"(` + pullURL + `)"`).FindStringSubmatch(e.Response.Text); m != nil {
			return m[1:]
		}
		return nil
	}
	command, output := e.Arguments().Command, e.Response.Text
	if made := printedByCreate(command, output); len(made) > 0 {
		return made
	}
	// Claude names the last address in the output, whatever printed it, so its word comes second.
	if pr := e.Response.Git.PR; pr.Action == "created" && pr.URL != "" && !strings.Contains(command, pr.URL) && !strings.Contains(output, refusal) {
		return []string{pr.URL}
	}
	return nil
}

// refusal begins the line after which gh prints the address of a pull request that was there before.
const refusal = "a pull request for branch"

// printedByCreate returns the addresses that gh pr create printed, each on a line of its own.
func printedByCreate(command, output string) []string {
	if !strings.Contains(output, "/pull/") {
		return nil
	}
	var creates []bool // for each call of gh that can print such an address
	calls := regexp.MustCompile(`(?:^|[\s;&|(/\x60])gh\s+(?:(?:-R|--repo)[= ]\S+\s+)?(?:pr\s+(\w+)|search|api\s.*(?:pulls|graphql))`)
	for _, call := range calls.FindAllStringSubmatch(command, -1) {
		creates = append(creates, call[1] == "create" || call[1] == "new")
	}
	var urls []string
	wholeLine, previous := regexp.MustCompile(`^`+pullURL+`$`), ""
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if wholeLine.MatchString(line) && !strings.Contains(previous, refusal) && !strings.Contains(command, line) {
			urls = append(urls, line)
		}
		previous = line
	}
	switch {
	case len(urls) == 0 || len(creates) == 0:
		return nil
	case !slices.Contains(creates, false):
		return urls
	case strings.Contains(output, refusal):
		return nil
	case creates[len(creates)-1]:
		return urls[len(urls)-1:]
	case creates[0]:
		return urls[:1]
	}
	return nil
}
