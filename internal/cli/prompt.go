package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/keeper"
)

func (c *commands) prompt() *cobra.Command {
	return group("prompt", "Save prompts, and run them by name or on a schedule",
		c.addPrompt(), c.listPrompts(), c.setPrompt(), c.runPrompt(), c.removePrompt())
}

// withPromptFlags sets cmd up as a command that takes a name, flags that describe a prompt,
// and the agent's arguments after --. It saves the prompt that base returns, with what
// was given.
func (c *commands) withPromptFlags(cmd *cobra.Command, base func(ctx context.Context, name string) (prompts.Prompt, error)) *cobra.Command {
	flags := cmd.Flags()
	flags.String("text", "", "what to ask; {{name}} or {{name=default}} is filled in at each start")
	flags.String("file", "", "read the text from this `file`")
	flags.String("literal", "", "comma-separated `names` whose {{name}} is sent as written")
	flags.String("workspace", "", "the `name` of the workspace that it is for; by default all")
	flags.String("schedule", "", "`when` it runs by itself: hourly :15, daily 03:00, weekdays 08:30, weekly mon 09:00, or five cron fields")
	addAgentFlag(cmd, new(string), "empty for the workspace's")
	flags.Bool("worktree", false, "start in a fresh worktree each time")
	flags.Bool("paused", false, "pause its schedule; --paused=false resumes it")
	_ = cmd.RegisterFlagCompletionFunc("workspace", c.completeWorkspace)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var own []string
		dash := cmd.ArgsLenAtDash()
		if dash >= 0 {
			args, own = args[:dash], args[dash:]
		}
		switch {
		case len(args) != 1:
			return usageErrorf("one name goes before --, not %d; quote a name or a schedule that has spaces", len(args))
		case flags.Changed("text") && flags.Changed("file"):
			return usageErrorf("give --text or --file, not both")
		}
		p, err := base(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if dash >= 0 {
			p.Args = own
		}
		if err := applyPromptFlags(cmd, &p); err != nil {
			return err
		}
		_, err = api.SavePrompt.Call(cmd.Context(), c.client, p)
		return err
	}
	return cmd
}

func applyPromptFlags(cmd *cobra.Command, p *prompts.Prompt) error {
	flags := cmd.Flags()
	for name, field := range map[string]*string{"name": &p.Name, "text": &p.Text, "agent": &p.Agent, "workspace": &p.Workspace, "schedule": &p.Schedule} {
		if flags.Changed(name) {
			*field = flags.Lookup(name).Value.String()
		}
	}
	for name, field := range map[string]*bool{"worktree": &p.Worktree, "paused": &p.Paused} {
		if flags.Changed(name) {
			*field, _ = flags.GetBool(name) // it is one
		}
	}
	if flags.Changed("literal") {
		p.Literal = prompts.SplitNames(flags.Lookup("literal").Value.String())
	}
	if !flags.Changed("file") {
		return nil
	}
	text, err := readPrompt(flags.Lookup("file").Value.String())
	p.Text = string(text)
	return err
}

// readPrompt takes a pipe too, such as /dev/stdin, since the user has named it.
func readPrompt(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := persist.ReadAll(file, path, keeper.MaxPrompt)
	if err != nil {
		return nil, err
	}
	return persist.Text(text)
}

func (c *commands) addPrompt() *cobra.Command {
	cmd := &cobra.Command{
		Use: "add NAME --text TEXT [-- AGENT_ARGS...]", Short: "Save a prompt",
		Example: "  perch prompt add review --text 'Review pull request {{number}}'\n" +
			"  perch prompt add sweep --text 'Update the dependencies' --workspace orchard --worktree --schedule 'daily 03:00'",
	}
	return c.withPromptFlags(cmd, func(ctx context.Context, name string) (prompts.Prompt, error) {
		if !cmd.Flags().Changed("text") && !cmd.Flags().Changed("file") {
			return prompts.Prompt{}, usageErrorf("a prompt needs --text or --file")
		}
		return prompts.Prompt{Name: name}, c.ensureApp(ctx)
	})
}

func (c *commands) setPrompt() *cobra.Command {
	cmd := &cobra.Command{
		Use: "set NAME [-- AGENT_ARGS...]", Short: "Change what is given; an empty --schedule removes it", ValidArgsFunction: c.completePrompt,
	}
	cmd.Flags().String("name", "", "a new name")
	return c.withPromptFlags(cmd, c.findPrompt)
}

func (c *commands) findPrompt(ctx context.Context, name string) (prompts.Prompt, error) {
	if err := c.ensureApp(ctx); err != nil {
		return prompts.Prompt{}, err
	}
	return api.FindPrompt.Call(ctx, c.client, name)
}

func (c *commands) runPrompt() *cobra.Command {
	var start service.PromptStart
	var values []string
	cmd := &cobra.Command{
		Use: "run NAME", Short: "Start a session from a prompt and print its id",
		Long: "Start a session from a prompt and print its id.\n\n" +
			"A scheduled prompt counts as a scheduled run, unless you give --set.",
		Example: "  perch prompt run review --set number=418",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: c.completePrompt,
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, value := range values {
				field, text, ok := strings.Cut(value, "=")
				if !ok {
					return usageErrorf("--set takes NAME=VALUE, not %q", value)
				}
				start.Values = append(start.Values, prompts.Value{Field: field, Text: text})
			}
			p, err := c.findPrompt(cmd.Context(), args[0])
			switch {
			case err != nil:
				return err
			case p.Workspace != "" && start.Workspace != "":
				return fmt.Errorf("the prompt %q has a workspace of its own; leave out --workspace", p.Name)
			case p.Schedule != "" && len(values) == 0:
				return c.runNow(cmd.Context(), p)
			}
			return c.startPrompt(cmd.Context(), p, start)
		},
	}
	cmd.Flags().StringArrayVar(&values, "set", nil, "fill in a placeholder, as `NAME=VALUE`")
	cmd.Flags().StringVar(&start.Workspace, "workspace", "", "the `name` of the workspace to start in, for a prompt that has none; by default the current folder")
	_ = cmd.RegisterFlagCompletionFunc("workspace", c.completeWorkspace)
	return cmd
}

func (c *commands) runNow(ctx context.Context, p prompts.Prompt) error {
	run, err := api.RunNow.Call(ctx, c.client, p.ID)
	if err != nil {
		return err
	}
	if run.Session != "" {
		fmt.Fprintln(c.Out, run.Session)
		c.printLaunchNotes(ctx, sessions.ID(run.Session))
	}
	if s, err := api.Find.Call(ctx, c.client, run.Session); run.Session != "" && err == nil && launchFailure(s) == nil {
		return nil // however soon it has ended since
	}
	if run.Outcome != schedule.Started {
		return fmt.Errorf("%s: %s", run.Outcome, run.Reason)
	}
	return nil
}

func (c *commands) startPrompt(ctx context.Context, p prompts.Prompt, start service.PromptStart) (err error) {
	_, err = p.Fill(start.Values)
	if unfilled, ok := errors.AsType[prompts.UnfilledError](err); ok {
		return fmt.Errorf("%w; give it with --set '%s=VALUE'", err, unfilled.Field)
	}
	start.Prompt = p.ID
	start.Dir, err = c.abs(".")
	if err != nil {
		return err
	}
	s, err := api.StartPrompt.Call(ctx, c.client, start)
	if err != nil {
		return err
	}
	return c.started(ctx, s)
}

func (c *commands) removePrompt() *cobra.Command {
	return &cobra.Command{
		Use: "rm NAME", Short: "Forget a prompt and its history; its sessions stay",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.completePrompt,
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := c.findPrompt(cmd.Context(), args[0])
			if err == nil {
				err = api.RemovePrompt.Call(cmd.Context(), c.client, p.ID)
			}
			return err
		},
	}
}

func (c *commands) completePrompt(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	list, _ := api.Prompts.Call(cmd.Context(), c.client) // no app, no offers
	for _, item := range list {
		names = append(names, item.Prompt.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
