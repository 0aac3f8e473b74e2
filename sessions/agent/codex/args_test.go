package codex

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/sessions/agent"
	"perch/sessions/launch"
)

func TestWhatRulesOutTheServer(t *testing.T) {
	for args, want := range map[string]string{
		"":                                  "",
		"-m exec -s read-only --yolo":       "",
		"resume --last":                     "",
		"--add-dir=/srv":                    "--add-dir",
		"-pwork":                            "--profile",
		"exec hello":                        "exec",
		"resume --last -s read-only":        "--sandbox",
		"-a never resume " + recordedThread: "",
	} {
		if got := rulesOutServer(parse(strings.Fields(args))); got != want {
			t.Errorf("%q gives %q, want %q", args, got, want)
		}
	}
}

func TestASessionsFlagsReplaceItsWorkspaces(t *testing.T) {
	got := Agent{}.WithDefaults(strings.Fields("--yolo --model a -c x=1 --search"), strings.Fields("-m b -s read-only -c y=2"))
	if want := "-c x=1 --search -m b -s read-only -c y=2"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARestoreResumesInItsOwnHomeOrSaysThatItCannot(t *testing.T) {
	own := t.TempDir()
	rollout := filepath.Join(own, "sessions", "2027", "01", "02", "rollout-2027-01-02T16-21-36-"+recordedThread+".jsonl")
	l := agent.Launch{
		Env: launch.Env{"HOME=" + t.TempDir(), "PERCH_CODEX=" + os.Args[0]}, Args: strings.Fields("resume --last -m big"),
		Conversation: recordedThread, Transcript: rollout,
	}
	if _, err := (Agent{}).Command(l); !errors.Is(err, agent.ErrNoConversation) {
		t.Fatalf("with no rollout: %v", err)
	}
	l.Blank = true
	if c, err := (Agent{}).Command(l); err != nil || strings.Join(c.Args[1:], " ") != "-m big" {
		t.Fatalf("with nothing said: %q, %v", c.Args, err)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(rollout), 0o700), os.WriteFile(rollout, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	c, err := Agent{}.Command(l)
	if err != nil || strings.Join(c.Args[1:], " ") != "resume "+recordedThread+" -m big" || c.Env.Get("CODEX_HOME") != own || c.Conversation != recordedThread {
		t.Fatalf("got %+v, %v", c, err)
	}
}

func TestARestoreDoesNotTakeBackPermissionsThatTheUserGaveUp(t *testing.T) {
	const asks = "-m big --sandbox read-only --ask-for-approval on-request"
	for _, c := range []struct{ args, mode, want string }{
		{"--yolo -m big", readOnly, asks},
		{"-m big -s workspace-write -a never", readOnly, asks},
		{"-s read-only -a never", readOnly, "-s read-only -a never"},
		{"-s read-only", fullAccess, "-s read-only"},
		{"--yolo", "", "--yolo"},
		{"-m big", workspaceWrite, "-m big"},
	} {
		if got := strings.Join(inMode(parse(strings.Fields(c.args)), c.mode).Words(), " "); got != c.want {
			t.Errorf("%s in the mode %q became %s", c.args, c.mode, got)
		}
	}
}
