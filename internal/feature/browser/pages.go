package browser

import (
	"context"
	"encoding/json"
	"strings"
	"time"
)

const (
	// linkClickLag is how soon after a link is followed its tab appears.
	linkClickLag = 2 * time.Second
	// watchWait is for a page to answer, which a busy one does late. It is watched all the same.
	watchWait = 100 * time.Millisecond
)

// page is a tab as the browser has it. Its URL is empty until its server has answered.
type page struct {
	targetInfo
	window windowID
	// from is the window that it was opened from, if that is known.
	from windowID
}

// pageOrigin is what is remembered of a page between two polls.
type pageOrigin struct {
	first time.Time
	from  windowID
	// traced says that from is final.
	traced bool
}

// linkClick is a link that was followed out of a watched page.
type linkClick struct {
	from attachmentID
	at   time.Time
}

// onEvent runs on the pipe's goroutine.
func (c *chromium) onEvent(event message) {
	var request navigationRequest
	switch {
	case event.Attachment == "":
		signal(c.changed)
	case event.Method == navigationRequested && json.Unmarshal(event.Params, &request) == nil && strings.HasPrefix(request.Disposition, "new"):
		c.lastClick.Set(linkClick{from: event.Attachment, at: time.Now()})
	}
}

func (c *chromium) targets(ctx context.Context, kind string) (found []page, err error) {
	list, err := getTargets.call(ctx, c.pipe, discovery{Filter: []targetKind{{kind}}})
	if err != nil {
		return nil, err
	}
	for _, target := range list.Targets {
		window, err := c.windowOf(ctx, target.Target)
		if err != nil {
			return nil, err
		}
		// The developer tools and parts of the browser's own frame are pages too.
		if window.Window != 0 && !strings.HasPrefix(target.URL, "devtools:") && !strings.Contains(target.URL, ".top-chrome/") {
			found = append(found, page{targetInfo: target, window: window.Window})
		}
	}
	return found, nil
}

// pages returns every tab of every window.
func (c *chromium) pages(ctx context.Context) ([]page, error) {
	pages, err := c.targets(ctx, tabTarget)
	if err != nil {
		return nil, err
	}
	sightings := make(map[targetID]pageOrigin, len(pages))
	for i, p := range pages {
		s, seen := c.origins[p.Target]
		if !seen {
			s.first = time.Now()
		}
		if !s.traced {
			s.from, err = c.trace(ctx, p, s.first)
			if err != nil {
				return nil, err
			}
			s.traced = p.URL != ""
		}
		pages[i].from, sightings[p.Target] = s.from, s
	}
	c.origins = sightings
	return pages, nil
}

// trace returns the window that a page was opened from. A middle click leaves no opener, so pins are watched for those.
func (c *chromium) trace(ctx context.Context, p page, appeared time.Time) (windowID, error) {
	if p.Opener != "" {
		opener, err := c.windowOf(ctx, p.Opener)
		return opener.Window, err
	}
	if last := c.lastClick.Get(); p.address() != "" && appeared.Sub(last.at) < linkClickLag {
		return c.watched[last.from], nil
	}
	return 0, nil
}

// watch has the page in an app window tell of the links that leave it.
func (c *chromium) watch(ctx context.Context, window windowID) error {
	pages, err := c.targets(ctx, pageTarget)
	for _, p := range pages {
		if p.window != window {
			continue
		}
		attached, err := attachToTarget.call(ctx, c.pipe, attaching{p.targetRef, true})
		if err != nil {
			return ignoreProtocolError(err)
		}
		c.watched[attached.ID] = window
		briefly, cancel := context.WithTimeout(ctx, watchWait)
		_, _ = enablePage.callIn(briefly, c.pipe, attached.ID, none{})
		cancel()
	}
	return err
}

// address returns the page's URL if it is one to list.
func (p page) address() string {
	url, _ := pageURL(p.URL) // the browser's own pages have none
	return url
}
