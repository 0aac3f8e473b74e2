package jsonclip

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// awkwardText has about size bytes, mostly of what JSON escapes or takes for structure.
func awkwardText(random *rand.Rand, size int) string {
	parts := []string{`"`, `\`, `\\`, "\n", "\x01", "<", "{", "}", "[", "]", "語", "a", "u"}
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

func TestTheCopyStaysValidWhereverItIsCut(t *testing.T) {
	const maxString = 512
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := awkwardText(random, random.IntN(maxString))
		encoded, _ := json.Marshal(text)
		quoted := string(encoded)
		whole := `{"List":[` + quoted + `,{"a":[]}],"Text":` + quoted + `,"a":{"b":{"c":{"d":` + quoted + `}}},"Last":7}`
		c := Clipper{Limits: Limits{String: maxString, Total: 64 << 10, Depth: 3, NoLists: true}}
		for piece := range slices.Chunk([]byte(whole), 1+random.IntN(9)) {
			_, _ = c.Write(piece)
		}
		var got struct {
			List []string
			Text string
			Last int
		}
		err := json.Unmarshal(c.Bytes(), &got)
		fits := len(quoted)-len(`""`) <= maxString
		if err != nil || got.List != nil || got.Last != 7 || c.Lost("Text") == fits || c.Lost("Last") || fits && got.Text != text || !strings.HasPrefix(text, strings.TrimRight(got.Text, "\uFFFD")) {
			t.Fatalf("seed %d: %s became %s: %v", seed, whole, c.Bytes(), err)
		}
	}
}
