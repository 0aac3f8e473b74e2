package machine

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"perch/internal/base/plain"
)

// folder is where Perch is installed on a machine, as a shell there reads it.
const folder = "$HOME/.local/share/perch/headless"

// The lines that begin a connection. Before each may come whatever the user's start-up files print.
const (
	systemLine = "perch-system"
	// ReadyLine is the last before the relay's streams, or a command's output.
	ReadyLine = "perch-ready"
)

// startLine names the system and the installed version, reads the size of a build to install, or 0, and runs the relay.
// So there is only one login to answer for. It has no quote, backslash or newline, which login shells read differently.
const startLine = `sh -c 'd="` + folder + `"; n="$d/new.$$"; echo; ` +
	`echo "` + systemLine + ` $(uname -sm) $("$d/perch" version 2>/dev/null </dev/null)"; ` +
	`read size || exit; [ "$size" -gt 0 ] || exec "$d/perch" relay; ` +
	`mkdir -p "$d" && head -c "$size" >"$n" && [ $(wc -c <"$n") -eq "$size" ] && chmod 700 "$n" && ` +
	`{ "$n" version </dev/null | grep -q "^perch " || { echo "that build is no Perch for $(uname -sm)" >&2; false; }; } && ` +
	`mv -f "$n" "$d/perch" && exec "$d/perch" relay --restart; rm -f "$n"; exit 1'`

// CommandLine returns the line with which a shell on a machine runs its Perch. CopyOutput reads what that prints.
func CommandLine(args []string) string {
	line := `echo; echo ` + ReadyLine + `; "` + folder + `/perch"`
	for _, arg := range args {
		line += " '" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(arg) + "'" // fish reads a backslash even within quotes
	}
	return line
}

// CopyOutput leaves out what the user's start-up files print first. It writes whole lines, and so whole characters.
func CopyOutput(to io.Writer, from io.Reader) error {
	in := bufio.NewReader(from)
	_, err := awaitLine(in, ReadyLine)
	for err == nil {
		var line []byte
		line, err = in.ReadBytes('\n')
		if _, err := to.Write(line); err != nil {
			return err
		}
	}
	if errors.Is(err, io.EOF) { // ssh's status says whether that is a failure
		return nil
	}
	return err
}

// startRelay installs Perch if need be, and returns the connection to its relay. It returns io.EOF if ssh ends.
func (l *link) startRelay(ctx context.Context, a *attempt, process io.ReadWriteCloser) (io.ReadWriteCloser, error) {
	in := bufio.NewReader(process)
	words, err := awaitLine(in, systemLine)
	if err != nil {
		return nil, err
	}
	a.timer.Stop() // a download has a limit of its own
	words = append(words, "", "", "", "")
	build, err := l.buildFor(ctx, words[0], words[1], words[3])
	if err != nil {
		return nil, userError{err}
	}
	l.installing = words[3] == ""
	if err := l.send(a, process, build); err != nil {
		return nil, io.EOF
	}
	if _, err := awaitLine(in, ReadyLine); err != nil {
		return nil, err
	}
	l.installing = false
	if len(build) > 0 {
		l.upgradeErr = nil
	}
	return struct {
		io.Reader
		io.WriteCloser
	}{in, process}, nil
}

// awaitLine returns the rest of the next line that begins with a word.
func awaitLine(in *bufio.Reader, first string) (rest []string, err error) {
	const maxLines = 1000
	for range maxLines {
		line, err := in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, io.EOF
		}
		if words := strings.Fields(plain.Line(string(line), 200)); len(words) > 0 && words[0] == first {
			return words[1:], nil
		}
	}
	return nil, userError{errors.New("its shell prints too much at login")}
}

// buildFor returns what to install, if anything, given what uname and any Perch there have said.
func (l *link) buildFor(ctx context.Context, system, processor, installed string) (build []byte, err error) {
	config := l.manager.config
	if l.Binary != "" {
		l.triedUpgrade = true
		return os.ReadFile(l.Binary)
	}
	if installed != "" && (l.triedUpgrade || !config.Outdated(installed)) {
		return nil, nil
	}
	goarch := map[string]string{"x86_64": "amd64", "aarch64": "arm64"}[processor]
	if goarch == "" {
		goarch = processor
	}
	build, err = config.Build(ctx, strings.ToLower(system), goarch, func(percent int) { l.progress(Downloading, percent) })
	l.triedUpgrade = true
	if installed != "" { // the one that it has will do
		l.upgradeErr = cmp.Or(err, errors.New("the new one was not installed")) // until its relay answers
		return build, nil
	}
	return build, err
}

// checkBinary comes before a link that works is given up for the sake of a file.
func (s Setup) checkBinary() error {
	const maxBuild = 512 << 20
	if s.Binary == "" {
		return nil
	}
	info, err := os.Stat(s.Binary)
	if err == nil && (!info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxBuild) {
		return fmt.Errorf("%s is no build of Perch", s.Binary)
	}
	return err
}

func (l *link) send(a *attempt, to io.Writer, build []byte) error {
	a.timer.Reset(stepTimeout)
	if _, err := fmt.Fprintln(to, len(build)); err != nil {
		return err
	}
	sent := 0
	for piece := range slices.Chunk(build, 64<<10) {
		if _, err := to.Write(piece); err != nil {
			return err
		}
		sent += len(piece)
		a.timer.Reset(stepTimeout)
		l.progress(Installing, 100*sent/len(build))
	}
	return nil
}

// progress goes in steps of five, as each is published.
func (l *link) progress(state State, percent int) {
	l.report(func(s *Status) { s.State, s.Percent = state, percent/5*5 })
}
