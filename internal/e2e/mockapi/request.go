package mockapi

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Request is the part of a Messages request that scripts and tests look at.
type Request struct {
	Model        string            `json:"model"`
	Stream       bool              `json:"stream"`
	System       json.RawMessage   `json:"system"`
	Messages     []Message         `json:"messages"`
	Tools        []json.RawMessage `json:"tools"`
	OutputConfig json.RawMessage   `json:"output_config"`
}

// Prompted reports whether the conversation has a user's text block that is exactly text.
func (r Request) Prompted(text string) bool {
	return slices.ContainsFunc(r.Messages, func(m Message) bool {
		return m.Role == "user" && slices.Contains(m.Content, text)
	})
}

// find returns the first match in any message.
func (r Request) find(pattern *regexp.Regexp) string {
	for _, m := range r.Messages {
		if match := pattern.FindString(m.Content.String()); match != "" {
			return match
		}
	}
	return ""
}

// Ends reports whether one of the user's texts has a line that ends with text, bar spaces.
func (r Request) Ends(text string) bool {
	ending := regexp.MustCompile(`(?m)` + regexp.QuoteMeta(text) + ` *$`)
	return slices.ContainsFunc(r.Messages, func(m Message) bool { return m.Role == "user" && slices.ContainsFunc(m.Content, ending.MatchString) })
}

// Heard reports whether the result of a tool in the conversation contains text.
func (r Request) Heard(text string) bool {
	return slices.ContainsFunc(r.Messages, func(m Message) bool {
		return slices.ContainsFunc(m.Results, func(result string) bool { return strings.Contains(result, text) })
	})
}

// Message is one entry of a conversation.
type Message struct {
	Role    string `json:"role"`
	Content Texts  `json:"content"`
	Results Texts  `json:"-"` // of tools
}

// UnmarshalJSON parts the results of tools from the rest of the content.
func (m *Message) UnmarshalJSON(data []byte) error {
	var blocks struct{ Content []struct{ Content Texts } }
	if json.Unmarshal(data, &blocks) == nil { // else the content is a string
		for _, b := range blocks.Content {
			m.Results = append(m.Results, b.Content...)
		}
	}
	type fields Message
	return json.Unmarshal(data, (*fields)(m))
}

// Texts holds a message's text blocks. Tool calls and their results are left out.
type Texts []string

func (t Texts) String() string { return strings.Join(t, "\n") }

// UnmarshalJSON accepts both forms of content: a string, and a list of blocks.
func (t *Texts) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*t = Texts{text}
		return nil
	}
	var blocks []struct{ Type, Text string }
	if err := json.Unmarshal(data, &blocks); err != nil {
		return err
	}
	for _, b := range blocks {
		if b.Type == "text" || b.Type == "input_text" {
			*t = append(*t, b.Text)
		}
	}
	return nil
}
