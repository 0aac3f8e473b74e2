package launch

import "testing"

func TestAMacWithNoLocaleGetsUTF8(t *testing.T) {
	for _, c := range []struct{ goos, entry, want string }{
		{"darwin", "USER=pear", "en_US.UTF-8"}, {"darwin", "LANG=de_DE.UTF-8", "de_DE.UTF-8"}, {"darwin", "LC_ALL=C", ""}, {"linux", "USER=pear", ""},
	} {
		if got := (Env{c.entry}).withLocale(c.goos).Get("LANG"); got != c.want {
			t.Errorf("on %s with %s, LANG is %q, want %q", c.goos, c.entry, got, c.want)
		}
	}
}
