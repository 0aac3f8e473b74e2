// Package peer drives xterm.js under Node, as the emulator to compare ours with.
// It needs @xterm/headless and @xterm/addon-unicode11 in the repository's
// .tools/xterm, where the Makefile installs them.
package peer

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"perch/internal/vt"
)

// WriteSize is how much xterm.js is given at a time.
const WriteSize = 32 << 10

//go:embed xterm.cjs
var script string

// Peer is a running Node process.
type Peer struct {
	node     *exec.Cmd
	requests io.WriteCloser
	answers  *json.Decoder
}

// Job is output to play on a new terminal.
type Job struct {
	Cols       int    `json:"cols"`
	Rows       int    `json:"rows"`
	Scrollback int    `json:"scrollback"`
	Data       []byte `json:"data"`
}

// Play plays the job on a new terminal of ours.
func (j Job) Play() *vt.Terminal {
	term := vt.New(vt.Options{Cols: j.Cols, Rows: j.Rows, Scrollback: j.Scrollback, Reply: func([]byte) {}})
	j.Replay(term)
	return term
}

// Replay plays the job again, in writes of the size that xterm.js gets.
func (j Job) Replay(term *vt.Terminal) {
	for at := 0; at < len(j.Data); at += WriteSize {
		_, _ = term.Write(j.Data[at:min(at+WriteSize, len(j.Data))])
	}
}

// Screen is the scrollback and the screen, with lines numbered from 0.
type Screen struct {
	Lines  []vt.Line
	Cursor vt.Pos
}

// Start runs Node. The working directory must be inside the repository.
func Start() (*Peer, error) {
	modules, err := findModules()
	if err != nil {
		return nil, err
	}
	node := exec.Command("node", "--expose-gc", "--eval", script)
	node.Env, node.Stderr = append(os.Environ(), "NODE_PATH="+modules), os.Stderr
	requests, err := node.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := node.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := node.Start(); err != nil {
		return nil, fmt.Errorf("start xterm.js: %w", err)
	}
	return &Peer{node: node, requests: requests, answers: json.NewDecoder(answers)}, nil
}

func findModules() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		modules := filepath.Join(dir, ".tools", "xterm", "node_modules")
		if _, err := os.Stat(modules); err == nil {
			return modules, nil
		}
	}
	return "", errors.New("xterm.js is not in .tools/xterm: make e2e and make bench install it")
}

// Close ends Node.
func (p *Peer) Close() error { return errors.Join(p.requests.Close(), p.node.Wait()) }

// Screen returns what xterm.js shows after the job.
func (p *Peer) Screen(job Job) (Screen, error) { return ask[Screen](p, "screen", job, 0) }

// Speed plays the job once to warm up, then for at least the given CPU time,
// and returns bytes per CPU-second of the whole process.
func (p *Peer) Speed(job Job, seconds float64) (float64, error) {
	return ask[float64](p, "speed", job, seconds)
}

// Heap returns the bytes that a terminal retains after the job.
func (p *Peer) Heap(job Job) (float64, error) { return ask[float64](p, "heap", job, 0) }

func ask[T any](p *Peer, operation string, job Job, seconds float64) (answer T, err error) {
	err = json.NewEncoder(p.requests).Encode(struct {
		Job
		Operation string  `json:"operation"`
		Seconds   float64 `json:"seconds"`
		WriteSize int     `json:"writeSize"`
	}{job, operation, seconds, WriteSize})
	if err == nil {
		err = p.answers.Decode(&answer)
	}
	if err != nil {
		return answer, fmt.Errorf("ask xterm.js for %s: %w", operation, err)
	}
	return answer, nil
}
