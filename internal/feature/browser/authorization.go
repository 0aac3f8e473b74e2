package browser

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// OpeningVariable holds the link in the environment of a program that Perch hands it
// to, so that the program cannot pass it back to Perch.
const OpeningVariable = "PERCH_OPENING"

// IsAuthorization reports whether a link asks the user to let a program into an account, by OAuth or a device
// code. It belongs in their own browser, where they are signed in: Google, for one, refuses a controlled browser.
func IsAuthorization(link string) bool {
	u, err := parse(link)
	if err != nil {
		return false
	}
	_, inFragment, _ := strings.Cut(u.EscapedFragment(), "?") // where a one-page app has its query
	query, _ := url.ParseQuery(u.RawQuery + "&" + inFragment) // what is malformed is left out
	switch {
	case query.Has("client_id") && slices.ContainsFunc([]string{"response_type", "redirect_uri", "request_uri"}, query.Has),
		query.Has("code_challenge"), query.Has("user_code"), isAuthorizationPage(u):
		return true
	}
	// A sign-in page may carry the request as the place to go next.
	for _, values := range query {
		if next := values[0]; (strings.HasPrefix(next, "/") || strings.HasPrefix(next, "http")) && IsAuthorization(next) {
			return true
		}
	}
	return false
}

// isAuthorizationPage knows the pages that need no query. Whole paths are matched, as a repository may have such a file.
func isAuthorizationPage(u *url.URL) bool {
	const (
		anyHost = `^[^/]*/(login/(device|oauth/authorize|cli/.+)|oauth2?/(device|authorize)|devicelogin|auth/cli/.+)$`
		oneHost = `^(accounts\.google\.com(/.*)?|(www\.)?google\.com/device|auth\.openai\.com/.*|login\.microsoft(online)?\.com/.*)$`
	)
	page := strings.ToLower(u.Hostname() + strings.TrimSuffix(u.Path, "/"))
	return regexp.MustCompile(anyHost + "|" + oneHost).MatchString(page)
}
