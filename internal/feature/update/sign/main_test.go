package main

import (
	"crypto/ed25519"
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/internal/feature/update"
)

func TestANewKeySignsOnlyForItsOwnBuildsAndIsNeverOverwritten(t *testing.T) {
	keyPath, dist := filepath.Join(t.TempDir(), "key"), t.TempDir()
	read := func(path ...string) []byte {
		content, err := os.ReadFile(filepath.Join(path...))
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	var public, other strings.Builder
	if keygen(keyPath, &public) != nil || keygen(keyPath+"2", &other) != nil || os.WriteFile(filepath.Join(dist, "a.deb"), nil, 0o600) != nil {
		t.Fatal("no keys, or nothing to sign")
	}
	if keygen(keyPath, &other) == nil {
		t.Error("the key was overwritten")
	}
	if sign(dist, string(read(keyPath)), other.String()) == nil {
		t.Error("it signed builds that trust another key")
	}

	if err := sign(dist, string(read(keyPath)), public.String()); err != nil {
		t.Fatal(err)
	}
	key, err := base64.StdEncoding.DecodeString(public.String())
	if err != nil || !ed25519.Verify(key, read(dist, update.ChecksumsName), read(dist, update.SignatureName)) {
		t.Errorf("the signature does not hold: %v", err)
	}
}
