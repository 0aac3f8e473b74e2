//go:build e2e

package e2e

import (
	"bytes"
	"image"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/rig"
)

// Fyne's memory of where an object is drawn is cut from a minute to 21 s, which the pill's age outlasts.
func TestPillCountsAtOnceAfterALongWait(t *testing.T) {
	t.Parallel()
	options := fullDesktop()
	options.Env = []string{"FYNE_CACHE=21s"}
	r := puppetRig(t, options)
	sessions := startPuppets(t, r, 3)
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
	narrow := pill.Bounds().Dx()
	await.Until(t, "the pill to give an age", func() bool { return pill.Bounds().Dx() > narrow+40 })
	for range 3 {
		sessions[0].Stays(lull, rig.NeedsPermission)
		look()
		await.Until(t, "the age to change", func() bool { _, changed := look(); return changed })
	}

	sessions[0].Stays(lull, rig.NeedsPermission)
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
