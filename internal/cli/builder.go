package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"loadout/internal/builder"
	"loadout/internal/project"
)

func (a *app) builderCommand() *cobra.Command {
	listenOn := port(builder.DefaultPort)
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "builder [SOURCE...]",
		Short: "Choose a project in a local web page",
		Long: `Open a web page in which to choose a preset, a design and batteries, and to see
the project that they make. Leave with the command, a zip or a preset's file.

It listens on this machine only. It offers the built-in catalog and each SOURCE:
a folder or a git URL with batteries or presets, or a preset's file. Ctrl-C ends it.`,
		Example: `  loadout builder
  loadout builder --port 8080 --no-open
  loadout builder ./house.yaml https://example.com/team/kits.git#v2`,
	}
	cmd.Flags().Var(&listenOn, "port", "listen on port `N`, or with 0 on any that is free")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "print the address, and do not open a browser")
	cmd.RunE = a.run(func(ctx context.Context, env project.Env, sources []string) error {
		b, err := builder.New(env, sources)
		if err != nil {
			return err
		}
		listener, err := builder.Listen(uint16(listenOn), !cmd.Flags().Changed("port"))
		if err != nil {
			return err
		}
		err = a.print(map[string]string{"url": listener.URL()}, func() {
			a.ui.Out.Line("The builder is at %s", listener.URL())
			a.ui.Progress("Ctrl-C ends it.")
		})
		if err != nil {
			return errors.Join(err, listener.Close())
		}
		if !noOpen {
			go func() {
				if builder.Open(listener.URL()) != nil {
					a.ui.Progress("No browser could be started, so open that address yourself.")
				}
			}()
		}
		return b.Serve(ctx, listener)
	})
	return cmd
}
