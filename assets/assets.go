// Package assets holds the files that are built into the program.
package assets

import _ "embed"

//go:generate go run draw.go

//go:embed icon.png
var icon string

// Icon returns the app's icon as a PNG.
func Icon() []byte { return []byte(icon) }
