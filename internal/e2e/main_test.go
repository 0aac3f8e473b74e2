//go:build e2e

// Package e2e tests the real binary from outside, with the real Claude Code and a
// real desktop. Run it with make e2e; package rig is the way in.
package e2e

import (
	"testing"

	"perch/internal/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m.Run) }
