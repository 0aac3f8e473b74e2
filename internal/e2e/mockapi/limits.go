package mockapi

import (
	"net/http"
	"strconv"
	"time"
)

// planWindow is one of a subscriber's limits.
type planWindow struct {
	token, name string
	fraction    float64
	resets      time.Time
}

// SetUsed says what fraction of a window, "5h" or "7d", the subscriber with that token has used. Every reply
// to them tells of it, those to side requests too.
func (s *Server) SetUsed(token, window string, fraction float64, resets time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.windows = append(s.windows, planWindow{token, window, fraction, resets})
}

func (s *Server) addLimits(header http.Header, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.windows {
		if r.Header.Get("Authorization") == "Bearer "+w.token {
			header.Set(unified+"Status", "allowed")
			header.Set(unified+w.name+"-Utilization", strconv.FormatFloat(w.fraction, 'f', -1, 64))
			header.Set(unified+w.name+"-Reset", strconv.FormatInt(w.resets.Unix(), 10))
		}
	}
}
