package hookserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"net/http"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"perch/internal/base/jsonclip"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "200")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func serve(tb testing.TB, handle Handler) Endpoint {
	tb.Helper()
	s, err := Listen()
	if err != nil {
		tb.Fatal(err)
	}
	go s.Serve(handle)
	tb.Cleanup(func() { s.Close() })
	return s.Endpoint
}

func TestOnlyAWellFormedEventWithTheSecretGetsThrough(t *testing.T) {
	events := make(chan Event, 10)
	e := serve(t, func(_ context.Context, e Event) *Reply { events <- e; return nil })
	if !strings.HasPrefix(e.URL, "http://127.0.0.1:") {
		t.Fatalf("listening at %s", e.URL)
	}
	const stop = `{"hook_event_name":"Stop"}`
	for _, c := range []struct {
		secret, body string
		status       int
	}{
		{"", stop, http.StatusUnauthorized},
		{e.Secret + "x", stop, http.StatusUnauthorized},
		{e.Secret, "", http.StatusBadRequest},
		{e.Secret, `{"hook_event_name":"Stop"`, http.StatusBadRequest},
		{e.Secret, stop + stop, http.StatusBadRequest},
		{e.Secret, `["Stop"]`, http.StatusBadRequest},
		{e.Secret, `{"hook_event_name":7}`, http.StatusBadRequest},
	} {
		err := Endpoint{URL: e.URL, Secret: c.secret}.Forward(t.Context(), strings.NewReader(c.body), io.Discard)
		if err == nil || !strings.Contains(err.Error(), http.StatusText(c.status)) || len(events) > 0 {
			t.Errorf("%q with secret %q: %v, and %d events", c.body, c.secret, err, len(events))
		}
	}

	var reply bytes.Buffer
	novel := `{"hook_event_name":"Novel","new":{"a":[1]},"error":{"now":"an object"},"tool_response":[1],"prompt":"kept"}`
	if err := e.Forward(t.Context(), strings.NewReader(novel), &reply); err != nil || reply.Len() > 0 {
		t.Fatalf("an unknown event got %q, %v", &reply, err)
	}
	if got := <-events; got.Name != "Novel" || got.Prompt != "kept" {
		t.Fatalf("got %+v", got)
	}
}

// repeated reads as count copies of text, without holding them.
func repeated(text string, count int) io.Reader {
	const perBlock = 4096
	block, readers := strings.Repeat(text, perBlock), make([]io.Reader, count/perBlock)
	for i := range readers {
		readers[i] = strings.NewReader(block)
	}
	return io.MultiReader(readers...)
}

func TestAHugePayloadIsReadInBoundedMemory(t *testing.T) {
	payload := io.MultiReader(
		strings.NewReader(`{"tool_input":{"file_path":"a.go"},"tool_response":{"file":"`), repeated(`a\u00e9\n`, 2<<20),
		strings.NewReader(`","lines":[`), repeated(`"line",`, 2<<20),
		strings.NewReader(`"last"]},"hook_event_name":"PostToolUse","tool_use_id":"t1"}`),
	)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	e, err := Decode(struct{ io.Reader }{payload})
	runtime.ReadMemStats(&after)
	if err != nil || e.CallID != "t1" || e.Arguments().File != "a.go" || e.Clipped {
		t.Fatalf("got %+v, %v", e, err)
	}
	if spent := after.TotalAlloc - before.TotalAlloc; spent > 5<<20 {
		t.Fatalf("33 MB of payload took %d bytes", spent)
	}
}

func TestEndlessFieldsAreRefused(t *testing.T) {
	if _, err := Decode(io.MultiReader(strings.NewReader("{"), repeated(`"a":1,`, 1<<20))); !errors.Is(err, jsonclip.ErrTooLarge) {
		t.Fatal(err)
	}
}

func TestClippingKeepsJSONValidAndSaysWhenInputWasLost(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		unit := rapid.StringOfN(rapid.RuneFrom([]rune("a\"\\\n,]}é😀\x01")), 1, 6, -1).Draw(t, "unit")
		return strings.Repeat(unit, rapid.SampledFrom([]int{1, 1, 3, maxString / 4}).Draw(t, "copies"))
	})
	rapid.Check(t, func(t *rapid.T) {
		input := rapid.SliceOfN(rapid.SliceOfN(text, 0, 3), 0, 3).Draw(t, "input")
		payload, _ := json.Marshal(struct {
			Input [][]string `json:"tool_input"`
			Name  Name       `json:"hook_event_name"`
		}{input, PreToolUse})
		cut := rapid.IntRange(0, len(payload)).Draw(t, "cut")
		e, err := Decode(io.MultiReader(bytes.NewReader(payload[:cut]), bytes.NewReader(payload[cut:])))
		if err != nil {
			t.Fatal(err)
		}
		var kept [][]string
		if err := json.Unmarshal(e.Input, &kept); err != nil || e.Clipped == reflect.DeepEqual(kept, input) {
			t.Fatalf("clipped is %t, error %v", e.Clipped, err)
		}
	})
}

// BenchmarkRoundTrip reports the median from a request's first byte to its reply, on a kept connection.
func BenchmarkRoundTrip(b *testing.B) {
	for name, size := range map[string]int{"1kB": 1 << 10, "3MB": 3 << 20} {
		b.Run(name, func(b *testing.B) {
			e := serve(b, func(context.Context, Event) *Reply { return nil })
			payload := `{"hook_event_name":"PostToolUse","tool_response":{"file":"` + strings.Repeat("x", size) + `"}}`
			var took []time.Duration
			for b.Loop() {
				start := time.Now()
				if err := e.Forward(b.Context(), strings.NewReader(payload), io.Discard); err != nil {
					b.Fatal(err)
				}
				took = append(took, time.Since(start))
			}
			slices.Sort(took)
			b.ReportMetric(took[len(took)/2].Seconds()*1e3, "median-ms")
		})
	}
}
