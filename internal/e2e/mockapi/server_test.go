package mockapi

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
)

const (
	assistant  = `{"role":"assistant","content":"..."}`
	toolResult = `{"role":"user","content":[{"type":"tool_result","content":"prune"}]}`
)

func user(text string) string {
	return `{"role":"user","content":[{"type":"text","text":"` + text + `"}]}`
}

func post(s *Server, w *httptest.ResponseRecorder, messages ...string) string {
	body := `{"stream":true,"tools":[{}],"messages":[` + strings.Join(messages, ",") + `]}`
	s.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/v1/messages?beta=true", strings.NewReader(body)))
	return w.Body.String()
}

func TestConversationAlonePicksTheReply(t *testing.T) {
	var s Server
	s.On("plant", Bash("dig"), Say("planted"))
	s.On("prune", Say("superseded"))
	s.On("prune", Say("pruned"))
	for want, messages := range map[string][]string{
		`"stop_reason":"tool_use"`: {user("prune"), assistant, user("plant it")},
		"planted":                  {user("plant it"), assistant, toolResult},
		"pruned":                   {user("plant, no, prune")},
		EndOfScript:                {user("prune"), assistant, user("more")},
		Unscripted:                 {user("hello")},
	} {
		if got := post(&s, httptest.NewRecorder(), messages...); !strings.Contains(got, want) {
			t.Errorf("%s was answered without %q:\n%s", messages, want, got)
		}
	}
}

func TestHeldReplyEndsOnlyOnRelease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Server
		release, w := make(chan struct{}), httptest.NewRecorder()
		s.On("plant", Say("digging").Until(release))
		go post(&s, w, user("plant"))
		synctest.Wait()
		if got := w.Body.String(); !strings.Contains(got, "digging") || strings.Contains(got, "message_stop") {
			t.Errorf("before the release:\n%s", got)
		}
		close(release)
		synctest.Wait()
		if got := w.Body.String(); !strings.Contains(got, "message_stop") {
			t.Errorf("after the release:\n%s", got)
		}
	})
}
