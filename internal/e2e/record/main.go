//go:build e2e

// Record films perch demo on a throw-away desktop, and writes the README's GIF and the manual's
// pictures to a folder. A take that fails replaces none of them, and leaves its last sight in .build.
//
//	go run -tags e2e ./internal/e2e/record docs
package main

import (
	"fmt"
	"image"
	"os"
	"path/filepath"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
	"perch/internal/e2e/visit"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: record FOLDER")
		os.Exit(2)
	}
	rig.Main(func() int {
		return visit.Run("record", func(t await.T) {
			r := rig.New(t, rig.Options{Claude: rig.NoClaude, Desktop: &desktop.Options{NoTray: true}})
			dress(t, r.Desktop)
			c := &camera{t: t, desktop: r.Desktop, pointer: image.Pt(width*2/3, height/2), stills: map[string][]byte{}}
			c.desktop.Move(c.pointer)
			c.desktop.Run("dunstctl", "set-paused", "true") // the desktop's own pop-ups are not Perch's look
			demo := r.Demo()
			t.Cleanup(func() {
				if t.Failed() && os.MkdirAll(".build", 0o755) == nil {
					c.desktop.Screenshot(".build/failed-take.png")
				}
			})
			take(c, demo)
			gif, err := c.film.encode()
			await.Must(t, err)
			await.Must(t, os.WriteFile(filepath.Join(os.Args[1], "demo.gif"), gif, 0o644))
			for name, picture := range c.stills {
				await.Must(t, os.WriteFile(filepath.Join(os.Args[1], name), picture, 0o644))
			}
		})
	})
}
