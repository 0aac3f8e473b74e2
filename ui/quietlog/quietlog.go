// Package quietlog keeps Fyne's start-up complaints, such as about the C locale, out of
// every command's standard error. The app later points the same logger at its log file.
//
// Go initializes packages in the order of their paths as soon as their imports allow.
// With so few imports, this one comes before text/template, which Fyne's lang needs.
package quietlog

import (
	"io"
	"log"
)

func init() { log.SetOutput(io.Discard) }
