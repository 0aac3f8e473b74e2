package service

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// harmlessFile returns the path in a file link, unless opening it could run it: a program chooses a link's text.
func harmlessFile(link *url.URL) (path string, err error) {
	path = filepath.FromSlash(link.Path)
	if runtime.GOOS == "windows" {
		path = strings.TrimPrefix(path, `\`)
	}
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) || !info.IsDir() && info.Mode()&0o111 != 0 || isLauncher(runtime.GOOS, path) {
		return "", fmt.Errorf("opening %s could run it", path)
	}
	return path, nil
}

// isLauncher reports whether a system may run a file because of its name alone.
func isLauncher(system, path string) bool {
	endings := ".app .bat .cmd .com .command .desktop .exe .hta .jar .js .lnk .msi .ps1 .scr .terminal .url .vbs"
	if system == "windows" { // where an interpreter, once installed, opens its scripts
		endings += " .application .appref-ms .chm .cpl .jse .msc .msp .pif .pl .py .pyc .pyw .pyz .rb .rbw .reg .scf .sh .vbe .wsf .wsh"
	}
	return slices.Contains(strings.Fields(endings), strings.ToLower(filepath.Ext(path)))
}
