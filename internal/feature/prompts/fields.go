package prompts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Field is a placeholder: {{name}}, or with a default, {{name=default}}.
type Field struct {
	Name    string
	Default string
	// Optional says that it has a default, which may be empty.
	Optional bool
}

// Value is what the user gave for a field.
type Value struct {
	Field string `json:"field"`
	Text  string `json:"text"`
}

// placeholders takes only words for a name, so that code such as {{.Title}} or {{color: "red"}} stays text.
// Some scripts need the joiners to spell a word.
func placeholders() *regexp.Regexp {
	return regexp.MustCompile(`\{\{ *([\pL\pN_][\pL\pM\pN_\x{200C}\x{200D} -]*?) *(=[^{}]*)?\}\}`)
}

// SplitNames reads placeholders' names, as a user lists them: between commas, with or without their braces.
func SplitNames(list string) (names []string) {
	for name := range strings.SplitSeq(list, ",") {
		name = strings.Trim(name, "{} ")
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

func fieldOf(match []string) Field {
	preset, optional := strings.CutPrefix(match[2], "=")
	return Field{Name: match[1], Default: strings.TrimSpace(preset), Optional: optional}
}

// Fields returns each distinct placeholder, in order, with the first default that the text gives it.
func (p Prompt) Fields() (fields []Field) {
	if !strings.Contains(p.Text, "{{") {
		return nil
	}
	places := map[string]int{}
	for _, match := range placeholders().FindAllStringSubmatch(p.Text, -1) {
		field := fieldOf(match)
		if slices.Contains(p.Literal, field.Name) {
			continue
		}
		if i, seen := places[field.Name]; !seen {
			places[field.Name], fields = len(fields), append(fields, field)
		} else if !fields[i].Optional {
			fields[i] = field
		}
	}
	return fields
}

// UnfilledError names a field that has neither a value nor a default.
type UnfilledError struct{ Field string }

func (e UnfilledError) Error() string { return fmt.Sprintf("{{%s}} needs a value", e.Field) }

// Fill returns the text with the values, else the defaults, in place. A value is never searched for placeholders.
func (p Prompt) Fill(values []Value) (string, error) {
	fields, texts := p.Fields(), map[string]string{}
	for _, v := range values {
		if !slices.ContainsFunc(fields, func(f Field) bool { return f.Name == v.Field }) {
			return "", fmt.Errorf("the prompt %q has no {{%s}}", p.Name, v.Field)
		}
		texts[v.Field] = v.Text
	}
	for _, f := range fields {
		switch _, given := texts[f.Name]; {
		case given:
		case f.Optional:
			texts[f.Name] = f.Default
		default:
			return "", UnfilledError{f.Name}
		}
	}
	pattern := placeholders()
	return pattern.ReplaceAllStringFunc(p.Text, func(placeholder string) string {
		if text, isField := texts[fieldOf(pattern.FindStringSubmatch(placeholder)).Name]; isField {
			return text
		}
		return placeholder
	}), nil
}
