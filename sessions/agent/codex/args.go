package codex

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"perch/sessions/agent"
	"perch/sessions/agent/cmdline"
)

const (
	sandboxFlag  = "--sandbox"
	approvalFlag = "--ask-for-approval"
	reviewFlag   = "--approve-for-me"
	bypassFlag   = "--dangerously-bypass-approvals-and-sandbox"
	noDaemonFlag = "--no-daemon"

	readOnly, workspaceWrite, fullAccess = "read-only", "workspace-write", "danger-full-access"
)

func parse(words []string) cmdline.Args {
	return cmdline.Syntax{
		Valued: "--config --enable --disable --remote --remote-auth-token-env --env --image --model --local-provider --profile --sandbox --cd --add-dir --ask-for-approval",
		Aliases: map[string]string{
			"-c": "--config", "-i": "--image", "-m": "--model", "-p": "--profile", "-s": sandboxFlag, "-C": "--cd", "-a": approvalFlag, "--yolo": bypassFlag,
		},
	}.Parse(words)
}

// subcommand returns the first operand if it looks like one. A prompt of one such word does too.
func subcommand(args cmdline.Args) string {
	operands := args.Only(cmdline.Operand).Words()
	if len(operands) > 0 && regexp.MustCompile(`^[a-z][a-z-]*$`).MatchString(operands[0]) {
		return operands[0]
	}
	return ""
}

func opensTerminal(args cmdline.Args) bool {
	return slices.Contains([]string{"", "resume", "fork"}, subcommand(args))
}

// resumed returns the conversation that args name, if they do so by its id.
func resumed(args cmdline.Args) string {
	if operands := args.Only(cmdline.Operand); subcommand(args) == "resume" && len(operands) > 1 && isID(operands[1].Value) {
		return operands[1].Value
	}
	return ""
}

func withoutConversation(args cmdline.Args) cmdline.Args {
	return args.Without(cmdline.Operand, "--last", "--all", "--image")
}

// rulesOutServer returns the argument with which Codex cannot be a client of Perch's server, if there is one.
// Some it refuses, and others it would drop without a word.
func rulesOutServer(args cmdline.Args) string {
	if !opensTerminal(args) {
		return subcommand(args)
	}
	ruledOut := args.Only("--add-dir", "--worktree", "--profile", "--oss", "--local-provider", "--remote", "--cloud", "--dangerously-bypass-hook-trust")
	if subcommand(args) != "" && resumed(args) == "" {
		ruledOut = append(ruledOut, args.Only(sandboxFlag, approvalFlag, reviewFlag, bypassFlag)...)
	}
	if len(ruledOut) == 0 {
		return ""
	}
	return ruledOut[0].Flag
}

// permissions are what the flags say that Codex may do. Its terminal refuses those for a thread that it resumes on a server.
type permissions struct {
	Sandbox  string `json:"sandbox,omitempty"`
	Approval string `json:"approvalPolicy,omitempty"`
	Reviewer string `json:"approvalsReviewer,omitempty"`
}

func takePermissions(args cmdline.Args) (rest cmdline.Args, p permissions) {
	for _, arg := range args {
		key, value, _ := strings.Cut(arg.Value, "=")
		switch key, value = strings.TrimSpace(key), strings.Trim(value, `"' `); {
		case arg.Flag == sandboxFlag:
			p.Sandbox = arg.Value
		case arg.Flag == approvalFlag:
			p.Approval = arg.Value
		case arg.Flag == reviewFlag:
			p = permissions{workspaceWrite, "on-request", "auto_review"}
		case arg.Flag == bypassFlag:
			p = permissions{Sandbox: fullAccess, Approval: "never"}
		case arg.Flag == "--config" && key == "sandbox_mode":
			p.Sandbox = cmp.Or(p.Sandbox, value)
		case arg.Flag == "--config" && key == "approval_policy":
			p.Approval = cmp.Or(p.Approval, value)
		default:
			rest = append(rest, arg)
		}
	}
	return rest, p
}

// inMode returns args with the sandbox that the user has chosen since, in place of the one that they give.
// With none among them, Codex's settings decide, which may be finer than any flag.
func inMode(args cmdline.Args, mode string) cmdline.Args {
	rest, given := takePermissions(args)
	if given.Sandbox == "" || given.Sandbox == mode || mode != readOnly && mode != workspaceWrite {
		return args
	}
	return append(rest, parse([]string{sandboxFlag, mode, approvalFlag, "on-request"})...)
}

// CheckArgs leaves it to Codex to refuse them.
func (Agent) CheckArgs([]string) error { return nil }

// TakePrompt leaves one that has images.
func (Agent) TakePrompt(args []string) (rest []string, prompt string) {
	a := parse(args)
	if operands := a.Only(cmdline.Operand); len(operands) == 1 && subcommand(a) == "" && !a.Has("--image") {
		return a.Without(cmdline.Operand).Words(), operands[0].Value
	}
	return args, ""
}

// CheckPrompt implements agent.Arguments.
func (Agent) CheckPrompt(args []string, prompt string) error {
	if a := parse(args); prompt != "" && a.Has(cmdline.Operand) && (subcommand(a) == "" || !opensTerminal(a)) {
		return errors.New("there is a prompt among Codex's arguments as well as --prompt; give only one")
	}
	return nil
}

// WithoutConversation implements agent.Arguments.
func (Agent) WithoutConversation(args []string) []string {
	return withoutConversation(parse(args)).Words()
}

// WithDefaults leaves out a default that the session gives again or contradicts, as Codex refuses both.
func (Agent) WithDefaults(defaults, own []string) []string {
	given, usual := parse(own), parse(defaults)
	if given.Has(sandboxFlag, approvalFlag, reviewFlag, bypassFlag) {
		usual = usual.Without(reviewFlag, bypassFlag)
	}
	if given.Has(reviewFlag, bypassFlag) {
		usual = usual.Without(sandboxFlag, approvalFlag)
	}
	return given.After(usual, "--config", "--enable", "--disable", "--add-dir").Words()
}

// WithoutProjectSettings implements agent.Arguments.
func (a Agent) WithoutProjectSettings(args []string) []string {
	return a.WithDefaults([]string{agent.NoProjectSettings}, args)
}

// Modes leave out the one that skips every check, which a stray click must not turn on.
func (Agent) Modes() []agent.Preset {
	return []agent.Preset{
		{ID: readOnly, Label: "Read only", Detail: "asks before any change", Args: []string{sandboxFlag, readOnly, approvalFlag, "on-request"}},
		{ID: workspaceWrite, Label: "Edit the folder", Detail: "asks to go beyond it", Args: []string{sandboxFlag, workspaceWrite, approvalFlag, "on-request"}},
	}
}
