package cli

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/feature/comments"
	"perch/internal/service"
	"perch/sessions"
)

func (c *commands) comment() *cobra.Command {
	var list, send, asJSON bool
	var remove string
	cmd := c.onSession(&cobra.Command{
		Use: "comment SESSION {FILE:LINE[-LINE] TEXT | --list | --send | --remove ID}", Args: cobra.MinimumNArgs(1),
		Short: "Collect review comments, and send them as one prompt",
		Long:  "Collect review comments, and send them as one prompt that quotes their lines.\nFILE is from the top of the session's checkout. Put -- before a TEXT that begins with a dash.",
	}, func(cmd *cobra.Command, s sessions.Session, words []string) error {
		ctx, review := cmd.Context(), service.Review{Session: s.ID}
		switch adding := !list && !send && remove == ""; {
		case asJSON && !list:
			return usageErrorf("--json goes with --list")
		case adding:
			return c.addComment(ctx, review, words)
		case len(words) > 0:
			return usageErrorf("--list, --send and --remove take no comment")
		case list:
			return c.listComments(ctx, review, asJSON)
		case send:
			delivery, err := api.SendComments.Call(ctx, c.client, review)
			if err != nil {
				return err
			}
			return c.printDelivery(s.ID, delivery)
		}
		return api.RemoveComment.Call(ctx, c.client, service.CommentChange{Review: review, ID: remove})
	})
	cmd.Flags().BoolVar(&list, "list", false, "list the comments that are not yet sent")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	cmd.Flags().BoolVar(&send, "send", false, "send them all as one prompt")
	cmd.Flags().StringVar(&remove, "remove", "", "remove the comment with this `id`")
	cmd.MarkFlagsMutuallyExclusive("list", "send", "remove")
	return cmd
}

func (c *commands) addComment(ctx context.Context, review service.Review, words []string) error {
	if len(words) < 2 {
		return usageErrorf("a comment needs FILE:LINE and its text")
	}
	parts := regexp.MustCompile(`^(.+):([1-9]\d{0,8})(?:-(\d{1,9}))?$`).FindStringSubmatch(words[0])
	if parts == nil {
		return usageErrorf("%q is not FILE:LINE or FILE:LINE-LINE, with lines counted from 1", words[0])
	}
	lines := comments.Lines{File: parts[1]}
	lines.First, _ = strconv.Atoi(parts[2]) // the pattern has checked both
	lines.Last, _ = strconv.Atoi(cmp.Or(parts[3], parts[2]))
	if lines.Last < lines.First {
		return usageErrorf("%s ends before it begins", words[0])
	}
	added, err := api.AddComment.Call(ctx, c.client, service.NewComment{Review: review, Lines: lines, Text: strings.Join(words[1:], " ")})
	if err == nil {
		fmt.Fprintln(c.Out, added.ID)
	}
	return err
}

type listedComment struct {
	ID       string           `json:"id"`
	File     string           `json:"file"`
	First    int              `json:"first"`
	Last     int              `json:"last"`
	Quote    []string         `json:"quote"`
	Removed  []string         `json:"removed"`
	Outdated bool             `json:"outdated"`
	More     []comments.Lines `json:"more,omitempty"`
	Text     string           `json:"text"`
}

func (c *commands) listComments(ctx context.Context, review service.Review, asJSON bool) error {
	list, err := api.Comments.Call(ctx, c.client, review)
	if err != nil {
		return err
	}
	if asJSON {
		rows := make([]listedComment, len(list))
		for i, m := range list {
			rows[i] = listedComment{m.ID, m.File, m.First, m.Last, orEmpty(m.Quote), orEmpty(m.Removed), m.Outdated, m.More, m.Text}
		}
		return encode(c.Out, rows)
	}
	for _, m := range list {
		place := m.Places()
		if m.AnyOutdated() {
			place += " (out of date)"
		}
		fmt.Fprintf(c.Out, "%s %s %s\n", m.ID, place, strings.ReplaceAll(m.Text, "\n", "\n  "))
	}
	return nil
}
