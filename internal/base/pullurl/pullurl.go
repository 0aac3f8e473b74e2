// Package pullurl finds the pull requests that a shell command has created.
package pullurl

import (
	"regexp"
	"slices"
	"strings"
)

// Pattern matches a pull request's address.
const Pattern = `https?://[\w.:-]+/[\w.-]+/[\w.-]+/pull/\d+`

// Refusal begins the line after which gh prints the address of a pull request that was there before.
const Refusal = "a pull request for branch"

// Created returns the addresses that gh pr create printed, each on a line of its own.
func Created(command, output string) []string {
	if !strings.Contains(output, "/pull/") {
		return nil
	}
	var creates []bool // for each call of gh that can print such an address
	calls := regexp.MustCompile(`(?:^|[\s;&|(/\x60])gh\s+(?:(?:-R|--repo)[= ]\S+\s+)?(?:pr\s+(\w+)|search|api\s.*(?:pulls|graphql))`)
	for _, call := range calls.FindAllStringSubmatch(command, -1) {
		creates = append(creates, call[1] == "create" || call[1] == "new")
	}
	var urls []string
	wholeLine, previous := regexp.MustCompile(`^`+Pattern+`$`), ""
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if wholeLine.MatchString(line) && !strings.Contains(previous, Refusal) && !strings.Contains(command, line) {
			urls = append(urls, line)
		}
		previous = line
	}
	switch {
	case len(urls) == 0 || len(creates) == 0:
		return nil
	case !slices.Contains(creates, false):
		return urls
	case strings.Contains(output, Refusal):
		return nil
	case creates[len(creates)-1]:
		return urls[len(urls)-1:]
	case creates[0]:
		return urls[:1]
	}
	return nil
}
