package cli

import (
	"context"

	"github.com/spf13/cobra"

	"loadout/internal/project"
)

func (a *app) statusCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "List this repo's batteries, your edits and waiting updates",
		Example: `  loadout status
  loadout status --check`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.inProject(func(ctx context.Context, p *project.Project, _ []string) error {
			status, err := p.Status(ctx)
			if err != nil {
				return err
			}
			err = a.print(status, func() { a.ui.Status(status) })
			if err == nil && check && !status.Current {
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&check, "check", false, "exit 1 if there is an update, a conflict or lines to paste, or an edit to a file that a battery enforces")
	return cmd
}
