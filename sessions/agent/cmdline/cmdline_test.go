package cmdline

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var syntax = Syntax{Valued: "--model", Aliases: map[string]string{"-m": "--model"}}

func TestAValueIsReadHoweverItIsGiven(t *testing.T) {
	for _, words := range [][]string{{"-m", "a=b"}, {"-ma=b"}, {"--model=a=b"}, {"-m", "first", "--quiet", "--model", "a=b"}} {
		if args := syntax.Parse(words); args.Value("--model") != "a=b" || args.Has(Operand) {
			t.Errorf("%q is %+v", words, args)
		}
	}
	if args := syntax.Parse([]string{"- a list", "--", "-m"}); len(args.Only(Operand)) != 2 {
		t.Errorf("two operands are %+v", args)
	}
}

func TestParsingLosesNoWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(rapid.OneOf(rapid.SampledFrom([]string{"-m", "--model", "--", "-", "", "-=", "-mx"}), rapid.String())).Draw(t, "words")
		if got := syntax.Parse(words).Words(); !slices.Equal(got, words) {
			t.Fatalf("got %q", got)
		}
	})
}
