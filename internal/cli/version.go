package cli

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// development is the version of a build to which Go has given none.
const development = "0.1.0-dev"

// version is what Go stamped into the binary from the module's tag or commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return development
}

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
