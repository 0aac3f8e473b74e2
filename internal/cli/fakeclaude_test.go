package cli

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"perch/internal/api"
	"perch/persist"
	"perch/sessions/keeper"
)

type injectedHook struct {
	URL, Command string
	Args         []string
	Secret       struct{ Authorization string } `json:"headers"`
}

// standIn speaks Claude Code's side of the hooks and the session file, as its terminal tells it to.
type standIn struct {
	conversation string
	hooks        map[string][]struct{ Hooks []injectedHook }
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fakeClaude() {
	args := os.Args[1:]
	if slices.Contains(args, "--version") {
		fmt.Println("9.9.9 (stand-in)")
		return
	}
	settings := must(os.ReadFile(args[1]))
	fmt.Printf("args %q\n", args[2:])
	var content struct {
		Hooks map[string][]struct{ Hooks []injectedHook }
	}
	must(0, json.Unmarshal(settings, &content))
	c := standIn{conversation: rand.Text(), hooks: content.Hooks}
	if i := slices.Index(args, "--resume"); i >= 0 {
		c.conversation = args[i+1]
	}
	c.hook("SessionStart", `"source":"startup"`)
	fmt.Print("\x1b[?2004h") // pastes come bracketed
	for line := range inputLines {
		verb, rest, _ := strings.Cut(line, " ")
		switch verb {
		case "settings":
			must(0, os.WriteFile("settings-seen.json", settings, 0o600))
			fmt.Println("settings written")
		case "clear":
			c.conversation = rand.Text()
			c.hook("SessionStart", `"source":"clear"`)
		case "prompt":
			c.write(filepath.Join("projects", "any", c.conversation+".jsonl"), `{"type":"user","message":{"role":"user"}}`+"\n")
			c.hook("UserPromptSubmit", `"prompt":`+strconv.Quote(rest))
		case "file":
			c.write(filepath.Join("sessions", strconv.Itoa(os.Getpid())+".json"), `{"sessionId":"`+c.conversation+`",`+rest+`}`)
		case "run":
			output, _ := exec.Command("sh", "-c", rest).CombinedOutput()
			fmt.Printf("%sran\n", output)
		case "exit":
			fmt.Println("last words")
			os.Exit(must(strconv.Atoi(rest)))
		case "PermissionRequest":
			go c.hook(verb, rest) // the dialog stays usable meanwhile
		default:
			c.hook(verb, rest)
		}
	}
}

// inputLines gives a paste lines of its own, so that a first prompt cannot spoil what a script types at the same moment.
func inputLines(yield func(string) bool) {
	apart := strings.NewReplacer("\x1b[201~\x1b[200~", "", "\x1b[200~", "\n", "\x1b[201~", "\n")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		for line := range strings.SplitSeq(apart.Replace(lines.Text()), "\n") {
			if !yield(line) {
				return
			}
		}
	}
}

func (standIn) write(name, content string) {
	path := filepath.Join(os.Getenv("HOME"), ".claude", name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, []byte(content), 0o600))
}

// hook calls the last hook registered for an event, and prints any reply.
func (c standIn) hook(event, fields string) {
	entries := c.hooks[event]
	if len(entries) == 0 {
		return
	}
	h := entries[len(entries)-1].Hooks[0]
	payload := fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q%s}`, event, c.conversation, strings.TrimSuffix(","+fields, ","))
	var reply []byte
	if h.Command != "" {
		cmd := exec.Command(h.Command, h.Args...)
		cmd.Stdin = strings.NewReader(payload)
		reply = must(cmd.CombinedOutput())
	} else {
		request := must(http.NewRequest(http.MethodPost, h.URL, strings.NewReader(payload)))
		request.Header.Set("Authorization", h.Secret.Authorization)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return
		}
		defer response.Body.Close()
		reply = must(io.ReadAll(response.Body))
	}
	fmt.Printf("%s replied [%s]\n", event, bytes.TrimSpace(reply))
}

// bypassCLI does what the command line would refuse to, straight on the app's and a keeper's sockets.
func bypassCLI() {
	ctx, home := context.Background(), must(persist.FindHome())
	list, err := api.List.Call(ctx, api.OnSocket(home))
	fmt.Println("list:", len(list), err)
	err = api.Close.Call(ctx, api.OnSocket(home), list[0].ID)
	fmt.Println("app:", err)
	fmt.Println("keeper:", keeper.Address{Home: home, ID: string(list[0].ID)}.Type(ctx, []byte("1")))
}
