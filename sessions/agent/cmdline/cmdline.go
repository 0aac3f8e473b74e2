// Package cmdline reads and edits the command line of an agent whose flags take at most one value.
package cmdline

import (
	"slices"
	"strings"
)

// Syntax says how to read one program's arguments. Its lists are names with spaces between.
type Syntax struct {
	// Valued are the flags that take a value.
	Valued string
	// Aliases gives the usual name of each flag that has another.
	Aliases map[string]string
}

// Arg is a flag with its value or, with no Flag, an operand.
type Arg struct {
	Flag, Value string
	words       []string // as given
}

// Operand is the Flag of an Arg that is none.
const Operand = ""

// Args is a command line, less the program's name. Its methods return copies.
type Args []Arg

// Parse groups words. It loses none.
func (s Syntax) Parse(words []string) (args Args) {
	for i := 0; i < len(words); i++ {
		word := words[i]
		flag, value, inline := strings.Cut(word, "=")
		if word == "--" {
			return append(args, Arg{Value: strings.Join(words[i+1:], " "), words: words[i:]})
		}
		if len(flag) < 2 || flag[0] != '-' || strings.ContainsAny(flag, " \n") && !s.valued(word[:2]) {
			args = append(args, Arg{Value: word, words: []string{word}})
			continue
		}
		if len(flag) > 2 && s.valued(word[:2]) { // as in -mNAME
			flag, value, inline = word[:2], word[2:], true
		}
		arg := Arg{Flag: s.usual(flag), Value: value, words: []string{word}}
		if s.valued(flag) && !inline && i+1 < len(words) {
			i++
			arg.Value, arg.words = words[i], []string{word, words[i]}
		}
		args = append(args, arg)
	}
	return args
}

func (s Syntax) usual(flag string) string {
	if name, aliased := s.Aliases[flag]; aliased {
		return name
	}
	return flag
}

func (s Syntax) valued(flag string) bool {
	return slices.Contains(strings.Fields(s.Valued), s.usual(flag))
}

// Words returns the arguments as they were given.
func (a Args) Words() (words []string) {
	for _, arg := range a {
		words = append(words, arg.words...)
	}
	return words
}

// Only returns those with one of the flags.
func (a Args) Only(flags ...string) Args {
	return slices.DeleteFunc(slices.Clone(a), func(arg Arg) bool { return !slices.Contains(flags, arg.Flag) })
}

// Without returns those with none of the flags.
func (a Args) Without(flags ...string) Args {
	return slices.DeleteFunc(slices.Clone(a), func(arg Arg) bool { return slices.Contains(flags, arg.Flag) })
}

// Has reports whether any of the flags is given.
func (a Args) Has(flags ...string) bool { return len(a.Only(flags...)) > 0 }

// Value returns the last that is given for a flag.
func (a Args) Value(flag string) (value string) {
	for _, arg := range a.Only(flag) {
		value = arg.Value
	}
	return value
}

// After returns a behind those of defaults that it does not give again, unless they can be repeated.
func (a Args) After(defaults Args, repeatable ...string) Args {
	kept := slices.DeleteFunc(slices.Clone(defaults), func(arg Arg) bool { return a.Has(arg.Flag) && !slices.Contains(repeatable, arg.Flag) })
	return append(kept, a...)
}
