package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/history"
)

const minuteLayout = "2006-01-02 15:04"

func (c *commands) history() *cobra.Command {
	var asJSON, tools bool
	var last uint
	cmd := c.onRef(&cobra.Command{
		Use: "history SESSION", Short: "Print a session's conversation, without waking it",
		Long: "Print a session's conversation, without waking it.\n\nSESSION may also be a closed session, or the id of a conversation from perch search.",
	}, func(cmd *cobra.Command, name string, _ []string) error {
		ref, err := c.conversationRef(cmd.Context(), name)
		if err != nil {
			return err
		}
		messages, printed := []agent.Message{}, false
		err = c.readHistory(cmd.Context(), ref, last, func(m agent.Message) {
			switch {
			case m.Role == agent.ToolResult && !tools:
			case asJSON:
				messages = append(messages, m)
			default:
				c.printMessage(m, tools, !printed)
				printed = true
			}
		})
		switch {
		case err != nil:
			return err
		case asJSON:
			return encode(c.Out, messages)
		case !printed:
			fmt.Fprintln(c.Err, "Nothing has been said in it yet.")
		}
		return nil
	})
	cmd.Flags().UintVar(&last, "last", 0, "only the last `N` prompts, and what followed them")
	cmd.Flags().BoolVar(&tools, "tools", false, "also the input and the output of each tool call")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

// conversationRef takes a name for an open session's, else a closed one's, else a conversation's id.
func (c *commands) conversationRef(ctx context.Context, name string) (service.ConversationRef, error) {
	s, notOpen := api.Find.Call(ctx, c.client, name)
	if notOpen == nil {
		return service.ConversationRef{Session: s.ID}, nil
	}
	closed, err := api.Closed.Call(ctx, c.client)
	if err != nil {
		return service.ConversationRef{}, err
	}
	if s, err := sessions.Find(closed, name); err == nil {
		return service.ConversationRef{Session: s.ID}, nil
	}
	ref := service.ConversationRef{Conversation: name}
	if _, err := api.ReadHistory.Call(ctx, c.client, service.HistoryQuery{ConversationRef: ref, Side: service.Before}); err != nil {
		return ref, notOpen
	}
	return ref, nil
}

// readHistory visits the messages from the start of the last few prompts, or with zero, all.
func (c *commands) readHistory(ctx context.Context, ref service.ConversationRef, prompts uint, visit func(agent.Message)) error {
	var page history.Page
	for before := int64(service.HistoryEnd); prompts > 0 && before > 0; {
		earlier, err := api.ReadHistory.Call(ctx, c.client, service.HistoryQuery{ConversationRef: ref, Side: service.Before, Offset: before})
		if err != nil {
			return err
		}
		before = earlier.From
		for _, entry := range slices.Backward(earlier.Entries) {
			if prompts == 1 && entry.Role == agent.User {
				page.To = entry.Offset
			}
			if prompts > 0 && entry.Role == agent.User {
				prompts--
			}
		}
	}
	for !page.Last {
		var err error
		page, err = api.ReadHistory.Call(ctx, c.client, service.HistoryQuery{ConversationRef: ref, Side: service.After, Offset: page.To})
		if err != nil {
			return err
		}
		for _, entry := range page.Entries {
			visit(entry.Message)
		}
	}
	return nil
}

func (c *commands) printMessage(m agent.Message, tools, first bool) {
	if !first && m.Role != agent.ToolResult {
		fmt.Fprintln(c.Out)
	}
	prefixed := func(prefix string, show func(string) string) {
		for line := range strings.Lines(m.Text) {
			fmt.Fprintln(c.Out, prefix+show(strings.TrimRight(line, "\r\n")))
		}
	}
	asWritten := func(line string) string { return line } // Out spells out control characters
	switch m.Role {
	case agent.User:
		fmt.Fprintln(c.Out, plain.Join("You", localMinute(m.At)))
		prefixed("> ", asWritten)
	case agent.Assistant:
		prefixed("", asWritten)
	case agent.ToolCall:
		fmt.Fprintf(c.Out, "[%s]\n", strings.TrimSpace(plain.Line(m.Tool+" "+m.Summary, 160)))
		if tools {
			prefixed("  ", plain.Visible)
		}
	case agent.ToolResult:
		prefixed("  | ", plain.Unstyled)
	default:
		fmt.Fprintf(c.Out, "(%s)\n", m.Text)
	}
}

func localMinute(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(minuteLayout)
}
