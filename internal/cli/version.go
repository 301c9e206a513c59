package cli

import "github.com/spf13/cobra"

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print Loadout's version",
		Example:           "  loadout version",
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.started = true
			version := cmd.Root().Version
			return a.print(map[string]string{"version": version}, func() { a.ui.Out.Line("loadout %s", version) })
		},
	}
}
