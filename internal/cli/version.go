package cli

import "github.com/spf13/cobra"

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print Loadout's version",
		Example:           "  loadout version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.started = true; a.json {
				return a.ui.JSON(map[string]string{"version": cmd.Root().Version})
			}
			a.ui.Out.Line("loadout %s", cmd.Root().Version)
			return nil
		},
	}
}
