package browser

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// maxURL fits in a command line on every system, which a pin's must.
const maxURL = 30_000

// WebURL returns an http or https link as the browser would spell it, and refuses any other.
func WebURL(link string) (string, error) {
	u, err := parse(link)
	if err != nil {
		return "", err
	}
	if u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return "", errors.New("only links that start with http:// or https:// open")
	}
	defaultPort := ":80"
	if u.Scheme == "https" {
		defaultPort = ":443"
	}
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
	if u.Path == "" {
		u.Path = "/"
	}
	u.RawQuery = regexp.MustCompile(`[^!-~]|["'<>]`).ReplaceAllStringFunc(u.RawQuery, url.PathEscape)
	return u.ResolveReference(u).String(), nil // which takes out the . and .. of its path
}

// pageURL is WebURL that also lets a local file through.
func pageURL(link string) (string, error) {
	if u, err := parse(link); err == nil && u.Scheme == "file" && u.Host == "" {
		return u.String(), nil
	}
	return WebURL(link)
}

// parse keeps the link out of its errors, which may be logged.
func parse(link string) (*url.URL, error) {
	if len(link) > maxURL {
		return nil, fmt.Errorf("the link is longer than %d bytes", maxURL)
	}
	// Browsers take a % that escapes nothing.
	u, err := url.Parse(regexp.MustCompile(`%([0-9a-fA-F]{2})?`).ReplaceAllStringFunc(link, func(escape string) string {
		if escape == "%" {
			return "%25"
		}
		return escape
	}))
	if err != nil {
		return nil, errors.New("that is not a well-formed link")
	}
	return u, nil
}
