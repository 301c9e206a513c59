package cli

import (
	"context"

	"github.com/spf13/cobra"

	"loadout/internal/project"
)

func (a *app) removeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remove BATTERY...",
		Short: "Take batteries out of this repo",
		Long: `Take out what the batteries put in, and the batteries that were added only because they need them.

Files and entries that you edited stay, and are listed. Tables, data and the keys
in .env.local are never dropped.`,
		Example: `  loadout remove sentry
  loadout remove stripe --dry-run`,
		Args:              required("name the batteries to remove"),
		ValidArgsFunction: a.complete(installedNames),
	}
	w := a.writer(cmd)
	cmd.RunE = a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
		d, err := p.Remove(ctx, splitNames(args...), w.choices())
		if err != nil {
			return err
		}
		return w.change(ctx, p, d)
	})
	return cmd
}
