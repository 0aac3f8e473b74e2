package service

import (
	"slices"
	"testing"
)

func TestOnlyAWebAddressIsHandedToTheSystem(t *testing.T) {
	var opened []string
	a := newServices(t, nil, func(link string) error { opened = append(opened, link); return nil }).Browser
	for _, link := range []string{"file:///tmp/x.desktop", "/tmp/script", "ssh://example.com", "--help", ""} {
		if a.OpenWebLink(t.Context(), link) == nil {
			t.Errorf("%q was not refused", link)
		}
	}
	const page = "https://github.com/example/orchard/pull/418"
	if err := a.OpenWebLink(t.Context(), page); err != nil || !slices.Equal(opened, []string{page}) {
		t.Errorf("opened %q: %v", opened, err)
	}
}
