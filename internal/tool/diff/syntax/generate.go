//go:build ignore

// This program writes lexers.zip from the version of chroma that go.mod names.
package main

import (
	"archive/zip"
	"bytes"
	"log"
	"os"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

var languages = []string{
	"bash", "c", "c#", "c++", "clojure", "cmake", "css", "dart", "docker", "elixir", "go", "graphql", "groovy", "haskell",
	"html", "ini", "java", "javascript", "json", "kotlin", "lua", "makefile", "markdown", "nix", "objective-c", "ocaml", "perl", "php",
	"powershell", "protobuf", "python", "r", "react", "ruby", "rust", "scala", "scss", "sql", "swift", "terraform", "toml",
	"typescript", "vue", "xml", "yaml", "zig",
}

func main() {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, language := range languages {
		entry := must(archive.Create(language + ".xml"))
		must(entry.Write(must(chroma.Marshal(definition(language)))))
	}
	check(archive.Close())
	check(os.WriteFile("lexers.zip", out.Bytes(), 0o644))
}

func definition(language string) *chroma.RegexLexer {
	if language == "markdown" {
		return markdown()
	}
	lexer := lexers.Get(language).(*chroma.RegexLexer)
	if language != "go" {
		return lexer
	}
	// Go's rule for raw strings looks for templates in them, with code that cannot be stored.
	rules := must(lexer.Rules()).Clone()
	for i, rule := range rules["root"] {
		if rule.Pattern == "(`)([^`]*)(`)" {
			rules["root"][i].Type = chroma.LiteralString
		}
	}
	return chroma.MustNewLexer(lexer.Config(), func() chroma.Rules { return rules })
}

// markdown stands in for chroma's, which is code. No rule passes the end of a line, as a hunk may begin anywhere.
func markdown() *chroma.RegexLexer {
	return chroma.MustNewLexer(lexers.Get("markdown").Config(), func() chroma.Rules {
		return chroma.Rules{"root": {
			{Pattern: `^#{1,6} .*`, Type: chroma.Keyword},
			{Pattern: "^ *(```|~~~).*", Type: chroma.Comment},
			{Pattern: `^ *([-*+>]|\d+\.) `, Type: chroma.Keyword},
			{Pattern: `<!--.*?-->`, Type: chroma.Comment},
			{Pattern: "`[^`\\n]+`", Type: chroma.LiteralString},
			{Pattern: `\[[^\]\[\n]*\]\([^()\n]*\)`, Type: chroma.NameTag},
			{Pattern: `[\w ]+|.|\n`, Type: chroma.Text},
		}}
	})
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
