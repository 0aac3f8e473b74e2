//go:build e2e

package e2e

import (
	"bytes"
	"crypto/rand"
	"image"
	"image/png"
	"net/url"
	"slices"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/mockapi"
	"perch/internal/e2e/rig"
)

const claudeOrange shade = 0xD77757

func TestTerminalShiftEnterIsANewLineInClaude(t *testing.T) {
	onClaude(t, fullDesktop(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		openTerminal(t, r, s, claudeOrange)
		for _, line := range []struct{ text, key string }{{"pears", "shift+Return"}, {"plums", "Return"}} {
			r.Desktop.Type(line.text)
			s.AwaitText(line.text)
			r.Desktop.Key(line.key)
		}
		await.Until(t, "one prompt of two lines", func() bool {
			return slices.ContainsFunc(r.API.Requests(), func(q mockapi.Request) bool { return q.Prompted("pears\nplums") })
		})
	})
}

func TestTerminalGivesClaudePastedAndDroppedImages(t *testing.T) {
	onClaude(t, fullDesktop(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		window := openTerminal(t, r, s, claudeOrange)

		// Claude Code is sent only a path, so it needs no xclip. An image this large comes to Perch in pieces.
		offer(t, r, "image/png", noise(t, 800))
		r.Desktop.Key("ctrl+shift+v")
		s.AwaitText("[Image #1]")

		var uris string
		for _, name := range []string{"pat's shot (1).png", "second.png"} {
			file := url.URL{Scheme: "file", Path: r.WriteFile(name, string(noise(t, 20)))}
			uris += file.String() + "\r\n"
		}
		dropFiles(t, r, window, uris)
		s.AwaitText("[Image #3]")
	})
}

// noise returns a square PNG that does not compress.
func noise(t *testing.T, side int) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	rand.Read(picture.Pix)
	var file bytes.Buffer
	await.Must(t, png.Encode(&file, picture))
	return file.Bytes()
}
