package launch

import "strings"

// Program says which parts of an environment belong to one agent. Its lists are names with spaces between.
type Program struct {
	// Name is its command, and Override a variable that names another in its place.
	Name, Override string
	// Title is what people call it. Package is its name on npm, and OwnFolder where below the home its own installer puts it.
	Title, Package, OwnFolder string
	// Running and RunningPrefixes are variables that describe one running copy, and would be false in a new session.
	Running, RunningPrefixes string
	// ForChildren are variables that it sets for the commands that it runs, which all have the variable Marker.
	Marker, ForChildren string
	// ForAccount are variables that Perch sets for it in a session with a workspace's account.
	ForAccount string
}

var programs []Program

// Register makes a program known. It is for the table of agents to call, from its init.
func Register(p Program) {
	if p.Name != "" {
		programs = append(programs, p)
	}
}

// The login shell leaves its findings in variables with these prefixes, which no session gets.
const (
	scriptPrefix = "PERCH_SHELL_"
	// For each program there is its type, which may be "alias" or "function", and an alias's text.
	typePrefix  = scriptPrefix + "TYPE_"
	aliasPrefix = scriptPrefix + "ALIAS_"
)

func (p Program) variable(prefix string) string { return prefix + strings.ReplaceAll(p.Name, "-", "_") }

// Wrapper returns "alias" or "function" if the shell that e came from has one with p's name, and an alias's text.
func (e Env) Wrapper(p Program) (kind, alias string) {
	return e.Get(p.variable(typePrefix)), e.Get(p.variable(aliasPrefix))
}
