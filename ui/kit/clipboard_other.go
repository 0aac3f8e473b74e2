//go:build ci || !linux

package kit

import (
	"context"

	"fyne.io/fyne/v2"
)

// ReadSelection is not for the UI thread. It prefers text to an image.
func ReadSelection(ctx context.Context, from Selection) (Copied, error) {
	if from != Clipboard {
		return Copied{}, nil
	}
	text := make(chan string, 1)
	Do(func() { text <- fyne.CurrentApp().Clipboard().Content() })
	select {
	case content := <-text:
		if content == "" {
			return Copied{PNG: clipboardPNG()}, nil
		}
		return Copied{Text: content}, nil
	case <-ctx.Done():
		return Copied{}, ctx.Err()
	}
}
