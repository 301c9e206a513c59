package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"loadout/internal/author"
	"loadout/internal/project"
)

func (a *app) checkCommand() *cobra.Command {
	var deep bool
	cmd := &cobra.Command{
		Use:   "check PATH",
		Short: "Try out a battery, a preset, or a folder of them",
		Long: `Validate manifests. For each option value, try each battery alone, in two presets, and
in repos that Loadout did not create. Each result goes through doctor, and adding then
removing must restore every byte. Nothing of the battery's is run, unless with --deep.`,
		Example: `  loadout check house-rules
  loadout check . --deep`,
		Args: exactlyOne("give the path of a battery, a preset, or a folder of them"),
		RunE: a.run(func(ctx context.Context, env project.Env, args []string) error {
			var output io.Writer
			if deep {
				output = a.ui.Err.Writer
			}
			report, err := author.Check(ctx, env, args[0], output)
			if err != nil {
				return err
			}
			err = a.print(report, func() { a.ui.Checked(report) })
			if err == nil && report.Failed() {
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&deep, "deep", false, "also install, and run the app's typecheck, lint and test")
	return cmd
}
