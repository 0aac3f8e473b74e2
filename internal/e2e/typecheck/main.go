//go:build e2e

// Typecheck checks the program and its tests as a release for other systems would compile
// them: with cgo and a display driver. It needs none of their C compilers, and compiles nothing.
//
//	typecheck darwin/arm64 windows/amd64
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// listed is a package as go list describes it. One that is compiled anew for a test has that in its ImportPath.
type listed struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
	Module            struct{ Main bool }
}

func main() {
	c := checker{files: token.NewFileSet(), parsed: map[string]*ast.File{}}
	status := 0
	for _, target := range os.Args[1:] {
		if err := c.checkTarget(target); err != nil {
			fmt.Fprintf(os.Stderr, "for %s:\n%v\n", target, err)
			status = 1
		}
	}
	os.Exit(status)
}

type checker struct {
	files  *token.FileSet
	parsed map[string]*ast.File // by path
}

func (c checker) checkTarget(target string) error {
	goos, goarch, _ := strings.Cut(target, "/")
	packages, err := list(goos, goarch)
	if err != nil {
		return err
	}
	var faults []string
	checked := map[string]*types.Package{"unsafe": types.Unsafe}
	for _, p := range packages {
		if p.ImportPath == "unsafe" || strings.HasSuffix(p.ImportPath, ".test") {
			continue
		}
		files, err := c.parse(p)
		if err != nil {
			return err
		}
		config := types.Config{
			FakeImportC: true, IgnoreFuncBodies: !p.Module.Main, Sizes: types.SizesFor("gc", goarch),
			Importer: importer{checked, p.ImportMap},
			Error: func(err error) {
				if p.Module.Main { // a library's uses of C cannot be checked
					faults = append(faults, err.Error())
				}
			},
		}
		path, _, _ := strings.Cut(p.ImportPath, " ")
		checked[p.ImportPath], _ = config.Check(path, c.files, files, nil) // Error has had them all
	}
	if len(faults) == 0 {
		return nil
	}
	slices.Sort(faults)
	return errors.New(strings.Join(slices.Compact(faults), "\n"))
}

// list returns each package after those that it imports.
func list(goos, goarch string) (packages []listed, err error) {
	cmd := exec.Command("go", "list", "-deps", "-test", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap,Module", "./...")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=1"), os.Stderr
	output, err := cmd.Output()
	for stream := json.NewDecoder(bytes.NewReader(output)); err == nil && stream.More(); {
		var p listed
		err = stream.Decode(&p)
		packages = append(packages, p)
	}
	return packages, err
}

func (c checker) parse(p listed) (files []*ast.File, err error) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		path := filepath.Join(p.Dir, name)
		if c.parsed[path] == nil {
			c.parsed[path], err = parser.ParseFile(c.files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
		}
		files = append(files, c.parsed[path])
	}
	return files, nil
}

type importer struct {
	checked map[string]*types.Package
	renamed map[string]string
}

func (i importer) Import(path string) (*types.Package, error) {
	if p := i.checked[cmp.Or(i.renamed[path], path)]; p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("go list did not list %s", path)
}
