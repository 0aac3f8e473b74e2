package board

import (
	"errors"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// value is what follows a key in the front matter.
type value struct {
	text string
	// isCollection says that it is a list or a table.
	isCollection bool
	// comment is the rest of its first line, with the space before it.
	comment string
}

// parseValue reads a value as YAML if it is valid YAML, and otherwise as one line of plain text.
func parseValue(first string, more []string) (value, error) {
	first = strings.TrimSpace(first)
	if len(more) == 0 && (first == "" || strings.IndexByte(`"'[{|>`, first[0]) < 0) {
		return plainValue(first), nil
	}
	var root yaml.Node
	err := yaml.Unmarshal([]byte("key: "+first+"\n"+strings.Join(more, "")), &root)
	if err == nil && len(root.Content[0].Content) == 2 {
		v := valueOfNode(root.Content[0].Content[1])
		if strings.HasPrefix(first, "#") { // YAML gives that one to the key
			v.comment = " " + first + v.comment
		}
		return v, nil
	}
	if len(more) > 0 {
		return value{}, errors.New("runs over several lines that are not valid YAML")
	}
	if opener := strings.IndexByte(`"'[{`, first[0]); opener >= 0 && strings.IndexByte(first[1:], `"']}`[opener]) < 0 {
		return value{}, errors.New("begins with " + first[:1] + ", which is never closed")
	}
	return plainValue(first), nil
}

// parseTitle is parseValue for free text, which may begin with a bracket or a quote and have a #418 in it.
func parseTitle(first string, more []string) (value, error) {
	v, err := parseValue(first, more)
	first = strings.TrimSpace(first)
	switch {
	case err != nil:
		return v, err
	case len(more) == 0 && (strings.HasPrefix(first, "[") || strings.HasPrefix(first, "{")):
		v = plainValue(first)
	case len(more) == 0 && strings.HasPrefix(first, `"`) && strings.ContainsFunc(v.text, unicode.IsControl) && strings.HasSuffix(first, `"`):
		v.text = first[1 : len(first)-1] // "C:\temp" has no tab in it
	}
	switch rest := strings.TrimLeft(strings.TrimSpace(v.comment), "#"); {
	case rest == "" || v.isCollection || rest[0] == ' ' && !unicode.IsDigit(rune(strings.TrimSpace(rest)[0])):
		return v, nil
	case len(more) == 0:
		return value{text: first}, nil
	case strings.HasPrefix(first, "#"):
		return value{text: first + " " + v.text + strings.TrimPrefix(v.comment, " "+first)}, nil
	}
	return value{text: v.text + v.comment}, nil
}

func valueOfNode(node *yaml.Node) value {
	v := value{text: node.Value, isCollection: len(node.Content) > 0}
	if node.Kind == yaml.SequenceNode && len(node.Content) == 1 { // how note apps save a choice from a list
		v = valueOfNode(node.Content[0])
	}
	if node.LineComment != "" {
		v.comment = " " + node.LineComment
	}
	return v
}

// plainValue departs from YAML in that a comment needs a space after its #, since "Undo #418" is a likelier title than "Undo".
func plainValue(line string) value {
	line = " " + line + " "
	text, comment := line, ""
	if at := strings.Index(strings.ReplaceAll(line, "\t", " "), " # "); at >= 0 {
		text = strings.TrimRight(line[:at], " \t")
		comment = trimEnd(line[len(text):])
	}
	text = strings.TrimSpace(text)
	if text == "~" || text == "null" {
		text = ""
	}
	return value{text: text, comment: comment}
}

// formatValue quotes one line of text unless both YAML and parseValue would read it back as it is.
func formatValue(text string) string {
	if out, err := yaml.Marshal(text); err == nil && string(out) == text+"\n" {
		return text
	}
	return strconv.Quote(text) // YAML has all of Go's escapes
}
