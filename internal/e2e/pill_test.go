//go:build e2e

package e2e

import (
	"bytes"
	"image"
	"testing"
	"time"

	"perch/internal/e2e/await"
)

// The pill is drawn six times in its first minute, and then not until the second. Unless it is
// reminded, Fyne forgets the count's window in between. The test idles for a minute and a half.
func TestPillCountsAtOnceAfterALongWait(t *testing.T) {
	t.Parallel()
	r := puppetRig(t, fullDesktop())
	sessions := startPuppets(t, r, 3)
	began := time.Now()
	sessions[0].ask("make cider")
	sessions[1].ask("make perry")
	pill := r.Desktop.Window(pillTitle)
	var count, age []byte
	look := func() (countChanged, ageChanged bool) {
		at := pill.Bounds()
		lastCount, lastAge := count, age
		count = r.Desktop.Capture(image.Rect(at.Min.X+10, at.Min.Y, at.Min.X+30, at.Max.Y)).Pix
		age = r.Desktop.Capture(image.Rect(at.Max.X-50, at.Min.Y, at.Max.X-10, at.Max.Y)).Pix
		return !bytes.Equal(count, lastCount), !bytes.Equal(age, lastAge)
	}
	time.Sleep(time.Until(began.Add(72 * time.Second)))
	sessions[2].work() // Fyne forgets within ten seconds of drawing any window
	time.Sleep(11 * time.Second)

	look()
	sessions[2].ask("make juice")
	await.Until(t, "the count to change", func() bool {
		countChanged, ageChanged := look()
		if ageChanged {
			t.Fatal("the count was not drawn until the age changed")
		}
		return countChanged
	})
}
