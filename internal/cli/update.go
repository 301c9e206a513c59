package cli

import (
	"context"

	"github.com/spf13/cobra"

	"loadout/internal/project"
)

func (a *app) updateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update [BATTERY...]",
		Short: "Move batteries to their newest version",
		Long: `Move batteries to the version in this binary, or at their source, and rebuild the slot wiring.

Files that you have not edited are refreshed, edited ones are merged, and deleted ones
stay deleted. A conflict writes nothing until you settle it.`,
		Example: `  loadout update
  loadout update core --dry-run
  loadout update posthog --set posthog.region=eu
  loadout update house-rules --from ../batteries/house-rules`,
		ValidArgsFunction: a.complete(installedNames),
	}
	w := a.writer(cmd)
	var from string
	cmd.Flags().StringVar(&from, "from", "", "a new `SOURCE`: a battery's folder, a folder of batteries, or \"builtin\"")
	cmd.RunE = a.inProject(func(ctx context.Context, p *project.Project, args []string) error {
		return w.change(ctx, p, func() (*project.Draft, error) {
			return p.PlanUpdate(ctx, project.Update{Choices: w.choices(), Names: splitNames(args...), From: from})
		})
	})
	return cmd
}
