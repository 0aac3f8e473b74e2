package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"perch/internal/api"
	"perch/internal/base/qualified"
	"perch/sessions"
	"perch/sessions/keeper"
)

// sizePoll stands in for SIGWINCH, which Windows lacks.
const sizePoll = 100 * time.Millisecond

var errDetached = errors.New("detached")

func (c *commands) attach() *cobra.Command {
	var keyName string
	cmd := c.onRef(&cobra.Command{Use: "attach SESSION", Short: `Use a session from this terminal; Ctrl+\ detaches`},
		func(cmd *cobra.Command, ref string, _ []string) error {
			key, err := parseControlKey(keyName)
			if err != nil {
				return err
			}
			s, err := api.Find.Call(cmd.Context(), c.client, ref)
			if err != nil {
				return err
			}
			if string(s.ID) == os.Getenv("PERCH_SESSION") {
				return errors.New("a session cannot attach to itself")
			}
			switch err := c.attachTo(cmd.Context(), c.terminalOf(s), key); {
			case errors.Is(err, errDetached):
				fmt.Fprintf(c.Err, "[detached from %s]\n", ref)
			case errors.Is(err, keeper.ErrEnded) && c.wasCutOff(cmd.Context(), s):
				return fmt.Errorf("the link to %s was lost, and the session goes on there", qualified.Machine(s.ID))
			case errors.Is(err, keeper.ErrEnded):
				fmt.Fprintf(c.Err, "[%s has ended]\n", ref)
			default:
				return err
			}
			return nil
		})
	cmd.Flags().StringVar(&keyName, "detach-key", `ctrl-\`, "the key that detaches, such as ctrl-q")
	return cmd
}

// wasCutOff reports whether a session is on another machine, and the link that it was found over has gone.
func (c *commands) wasCutOff(ctx context.Context, s sessions.Session) bool {
	if qualified.Machine(s.ID) == "" {
		return false
	}
	now, err := api.Find.Call(ctx, c.client, string(s.ID))
	return err == nil && now.Connection != s.Connection
}

func parseControlKey(name string) (byte, error) {
	key, ok := strings.CutPrefix(strings.Replace(strings.ToUpper(name), "+", "-", 1), "CTRL-")
	if !ok || len(key) != 1 || key[0] < '@' || key[0] > '_' || strings.ContainsAny(key, "[IJM") {
		return 0, usageErrorf(`%q cannot be the detach key; give ctrl- and one of \ ] ^ _, or a letter other than i, j and m`, name)
	}
	return key[0] - '@', nil
}

func (c *commands) localSize() (size keeper.Size, err error) {
	out, ok := c.Program.Out.(*os.File)
	if !ok || !term.IsTerminal(int(out.Fd())) || !term.IsTerminal(int(c.In.Fd())) {
		return size, errors.New("attach needs a terminal; scripts can use perch screen and perch type")
	}
	size.Cols, size.Rows, err = term.GetSize(int(out.Fd()))
	if size.Cols == 0 || size.Rows == 0 {
		size = keeper.DefaultSize()
	}
	return size, err
}

func (c *commands) attachTo(ctx context.Context, to terminal, detachKey byte) error {
	size, err := c.localSize()
	if err != nil {
		return err
	}
	viewer, err := to.Attach(ctx, size)
	if err != nil {
		return err
	}
	defer viewer.Wait()
	defer viewer.Close()
	before, err := term.MakeRaw(int(c.In.Fd()))
	if err != nil {
		return err
	}
	defer func() { _ = term.Restore(int(c.In.Fd()), before) }() // the terminal may be gone
	guest := newAttachView(c.Program.Out, size)
	defer guest.close()

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	go func() { end(c.forwardKeys(viewer, detachKey)) }()
	go func() { end(guest.follow(viewer)) }()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(sizePoll):
			if now, err := c.localSize(); err == nil && now != size {
				size = now
				guest.resized(size)
				viewer.Resize(size)
			}
		}
	}
}

func (c *commands) forwardKeys(viewer *keeper.Viewer, detachKey byte) error {
	for buffer := make([]byte, 32<<10); ; {
		n, err := c.In.Read(buffer)
		keys, _, detach := bytes.Cut(buffer[:n], []byte{detachKey})
		if len(keys) > 0 {
			viewer.Input(keys)
		}
		if detach || err != nil {
			return errDetached
		}
	}
}
