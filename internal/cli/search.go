package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"perch/internal/api"
	"perch/internal/base/match"
	"perch/internal/base/plain"
	"perch/internal/base/qualified"
	"perch/sessions/agent"
	"perch/sessions/search"
)

// hitRow is a hit in JSON. Scripts depend on the names.
type hitRow struct {
	Conversation string     `json:"conversation"`
	Session      string     `json:"session"`
	Machine      string     `json:"machine"`
	Agent        agent.Kind `json:"agent"`
	Dir          string     `json:"dir"`
	Title        string     `json:"title"`
	At           time.Time  `json:"at"`
	Role         agent.Role `json:"role"`
	Snippet      string     `json:"snippet"`
}

func (c *commands) search() *cobra.Command {
	var asJSON bool
	var limit int
	cmd := &cobra.Command{
		Use: "search WORDS...", Short: "Find prompts and replies in every conversation on every machine, newest first", Args: cobra.MinimumNArgs(1),
		Long: "Find prompts and replies in every conversation on every machine, newest first.\n\n" +
			"A hit has all the words, in any order and letter case. Words in double quotes are a phrase: perch search '\"orders table\"'.",
		RunE: func(cmd *cobra.Command, args []string) error {
			query := search.Query{Words: strings.Join(args, " "), Limit: limit}
			if len(match.Terms(query.Words)) == 0 {
				return usageErrorf("there are no words to look for")
			}
			if limit < 1 || limit > search.MaxHits {
				return usageErrorf("--limit goes from 1 to %d", search.MaxHits)
			}
			rows, err := c.searchRows(cmd.Context(), query)
			switch {
			case err != nil:
				return err
			case asJSON:
				return encode(c.Out, rows)
			case len(rows) == 0:
				fmt.Fprintln(c.Err, "No prompt or reply has those words.")
			}
			c.printHits(rows)
			return nil
		},
	}
	cmd.Flags().IntVar(&limit, "limit", 100, "the most hits to print")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func (c *commands) searchRows(ctx context.Context, query search.Query) ([]hitRow, error) {
	var results search.Results
	for results = range api.Search.Watch(ctx, c.client, query) {
		c.showProgress(results)
	}
	if !results.Done {
		_, err := api.Closed.Call(ctx, c.client) // a stream does not say why it has ended
		return nil, cmp.Or(err, errors.New("the app did not finish the search; it may be an older version"))
	}
	if results.Warning != "" {
		fmt.Fprintln(c.Err, "perch:", results.Warning)
	}
	if results.More {
		fmt.Fprintf(c.Err, "There are more than %d hits. --limit prints more of them.\n", query.Limit)
	}
	rows := []hitRow{}
	for _, hit := range results.Hits {
		conversation, machine := qualified.Split(hit.Conversation)
		rows = append(rows, hitRow{conversation, hit.Session, machine, hit.Kind, hit.Dir, hit.Title, hit.At, hit.Role, hit.Snippet})
	}
	return rows, nil
}

// showProgress keeps one line of a terminal up to date, and blanks it at the end.
func (c *commands) showProgress(results search.Results) {
	out, isFile := c.Program.Err.(*os.File)
	if !isFile || !term.IsTerminal(int(out.Fd())) {
		return
	}
	line := ""
	if !results.Done {
		line = fmt.Sprintf("Searching: %d%%, %d found", results.Percent, len(results.Hits))
	}
	fmt.Fprintf(out, "%-40s\r", line)
}

// printHits names a conversation above each run of its hits.
func (c *commands) printHits(rows []hitRow) {
	for i, row := range rows {
		if i == 0 || row.Conversation != rows[i-1].Conversation {
			if i > 0 {
				fmt.Fprintln(c.Out)
			}
			fmt.Fprintln(c.Out, plain.Join(row.Title, row.Machine, plain.Line(row.Dir, 200), plain.Line(row.Conversation, 80), row.Session))
		}
		fmt.Fprintf(c.Out, "  %s  %-9s  %s\n", localMinute(row.At), row.Role, row.Snippet)
	}
}
