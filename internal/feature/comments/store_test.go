package comments

import (
	"testing"
	"time"

	"perch/persist"
)

func TestCommentsOutlastTheirPullRequestByAWeek(t *testing.T) {
	s := NewStore(persist.HomeAt(t.TempDir()), func(string) bool { return true })
	subjects := []Subject{{Pull: "closed"}, {Pull: "reopened"}, {Pull: "elsewhere"}, {Session: "s"}}
	for _, subject := range subjects {
		if _, err := s.Add(Comment{Subject: subject, Text: "Why?"}); err != nil {
			t.Fatal(err)
		}
	}
	began := time.Now()
	listed := func(after time.Duration, reopened bool, want ...int) {
		t.Helper()
		err := s.NotePulls(began.Add(after), func(pull string) (open, known bool) {
			return pull == "reopened" && reopened, pull == "closed" || pull == "reopened"
		})
		for i, subject := range subjects {
			if list, _ := s.Of(subject); err != nil || len(list) != want[i] {
				t.Errorf("after %v, %+v has %d comments: %v", after, subject, len(list), err)
			}
		}
	}
	listed(0, false, 1, 1, 1, 1)
	listed(keptAfterClosing, true, 1, 1, 1, 1)
	listed(keptAfterClosing+time.Hour, false, 0, 1, 1, 1)
}
