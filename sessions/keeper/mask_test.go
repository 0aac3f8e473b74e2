package keeper

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"perch/internal/vt"
	"perch/sessions/agent"
)

const madeUpToken = "gho_Z7qK2wXv9RbN4mTy8LcJ"

func TestASecretIsMaskedHoweverItWasDrawn(t *testing.T) {
	between := rapid.SampledFrom([]string{"", "", "", "\x1b[1;31m", "\x1b[m\x1b[K", "\r\n  ", " │\r\n│ ", "\x1b]8;;https://example.com\a"})
	rapid.Check(t, func(t *rapid.T) {
		options := vt.Options{Cols: rapid.IntRange(20, 60).Draw(t, "cols"), Rows: 5, Scrollback: 1000}
		output := "before "
		for _, r := range madeUpToken[:rapid.IntRange(secretPart, len(madeUpToken)).Draw(t, "length")] {
			output += string(r) + between.Draw(t, "between")
		}
		live, saved := vt.New(options), vt.New(options)
		_, _ = live.Write([]byte(output + " after" + strings.Repeat("\r\n", rapid.IntRange(0, 9).Draw(t, "scroll"))))
		_, _ = saved.Write(newMasker([]string{"GH_TOKEN=" + madeUpToken}, secretPart).stream(live.AppendRestore(nil)))
		if got := strings.NewReplacer("*", "", "│", "").Replace(strings.Join(strings.Fields(saved.Text(true)), "")); got != "beforeafter" {
			t.Fatalf("this is left: %q", got)
		}
	})
}

func TestNoFieldOfAnExitRecordHasASecret(t *testing.T) {
	record := exitRecord{Screen: []byte("\x1b]2;" + madeUpToken + "\a"), Journal: []agent.Entry{{Subject: "/tmp/" + madeUpToken}}}
	s := &record.State.Status
	s.Tail, s.Title, s.Cwd, s.Transcript, record.Leftover.Unseen = madeUpToken[:15]+"…", madeUpToken, madeUpToken, madeUpToken, madeUpToken
	record.mask([]string{"GH_TOKEN=" + madeUpToken})
	data, err := json.Marshal(record)
	if err != nil || strings.Contains(string(data)+string(record.Screen), "gho_") {
		t.Fatalf("%s, %q, %v", data, record.Screen, err)
	}
}

func TestThePathOfAKeyIsNoSecret(t *testing.T) {
	dir := t.TempDir()
	if got := newMasker([]string{"SIGNING_KEY_DIR=" + dir}, secretPart).text(dir); got != dir {
		t.Fatalf("%s became %s", dir, got)
	}
}
