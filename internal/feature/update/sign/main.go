// Sign makes the key of Perch's releases, and signs a release with it.
//
//	sign keygen FILE   writes a private key to FILE, and prints its public key
//	sign FOLDER        adds signed checksums of the files in FOLDER
//
// Signing takes the keys from PERCH_SIGNING_KEY and PERCH_PUBLIC_KEY.
package main

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"perch/internal/feature/update"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "keygen":
		err = keygen(args[1], os.Stdout)
	case len(args) == 1:
		err = sign(args[0], os.Getenv("PERCH_SIGNING_KEY"), os.Getenv("PERCH_PUBLIC_KEY"))
	default:
		err = errors.New("usage: sign keygen FILE | sign FOLDER")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "sign:", err)
		os.Exit(1)
	}
}

func keygen(path string, out io.Writer) error {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600) // a lost key strands every copy
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, base64.StdEncoding.EncodeToString(private.Seed()))
	if err = errors.Join(err, file.Close()); err == nil {
		fmt.Fprintln(out, base64.StdEncoding.EncodeToString(public))
	}
	return err
}

func sign(dir, privateKey, publicKey string) error {
	seed, err := base64.StdEncoding.DecodeString(privateKey)
	if err != nil || len(seed) != ed25519.SeedSize {
		return errors.New("PERCH_SIGNING_KEY is not a key from sign keygen")
	}
	key := ed25519.NewKeyFromSeed(seed)
	if base64.StdEncoding.EncodeToString(key.Public().(ed25519.PublicKey)) != strings.TrimSpace(publicKey) {
		return errors.New("PERCH_PUBLIC_KEY is not that of PERCH_SIGNING_KEY, so these builds would refuse every update")
	}
	checksums, err := checksumsOf(dir)
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, update.ChecksumsName), checksums, 0o644),
		os.WriteFile(filepath.Join(dir, update.SignatureName), ed25519.Sign(key, checksums), 0o644),
	)
}

// checksumsOf lists the packages as sha256sum does.
func checksumsOf(dir string) (checksums []byte, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), update.ChecksumsName) {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(content), entry.Name())
	}
	if checksums == nil {
		return nil, fmt.Errorf("%s has nothing to sign", dir)
	}
	return checksums, nil
}
