package present

import (
	"strings"
	"time"

	"perch/internal/feature/github"
)

// ErrorHeading names a failure to read GitHub, in a few words.
func ErrorHeading(f *github.Error) string {
	switch f.Kind {
	case github.NoGH:
		return "This needs gh"
	case github.NoAccount:
		return "No GitHub account"
	case github.NoRemote:
		return "No repository on GitHub"
	case github.Offline:
		return "Offline"
	case github.RateLimited:
		return "Rate-limited"
	case github.NotFound:
		return "Not found"
	}
	return "GitHub could not be read"
}

// ErrorAdvice gives its cause and its fix. The cause keeps its case, as it may begin with a name such as gh.
func ErrorAdvice(f *github.Error) string {
	text := f.Error() + "."
	if rest, ok := strings.CutPrefix(text, "the "); ok {
		return "The " + rest
	}
	return text
}

// Failure returns the words for a change that was not made, unless err says that it may have been.
func Failure(words string, err error) string {
	if err != nil && github.AsError(err).Kind == github.Unconfirmed {
		return "Outcome unknown"
	}
	return words
}

// Updated gives the age of what was read from GitHub, and when those words will change.
func Updated(read, now time.Time, loading bool) (text string, changes time.Time) {
	switch age, changes := Age(read, now); {
	case read.IsZero():
		return "", changes
	case loading:
		return "Updating…", changes
	case age == justNow:
		return "Updated just now", changes
	default:
		return "Updated " + age + " ago", changes
	}
}
