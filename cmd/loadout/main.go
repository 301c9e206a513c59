// Command loadout creates a working app together with its Claude Code layer.
package main

import (
	"os"
	"runtime/debug"
	"slices"

	"loadout/internal/cli"
	"loadout/internal/client"
	"loadout/internal/client/hook"
)

func main() {
	// The guard runs on every tool call, so a hook does not wait for the command tree to be built.
	if options, isHook := hookCall(os.Args[1:]); isHook {
		if hook.Run(options, os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
		return
	}
	// A command allocates a few megabytes and ends. At the default, collecting them takes a tenth of its time.
	debug.SetGCPercent(400)
	os.Exit(cli.Main(os.Args[1:]))
}

func hookCall(args []string) (options hook.Options, isHook bool) {
	switch {
	case len(args) == 0 || args[0] != "guard":
		return options, false
	case len(args) == 3 && args[1] == "--agent":
		return hook.Options{Agent: args[2]}, true
	case len(args) == 3 && args[1] == "--client" && slices.Contains(client.Names(), args[2]):
		return hook.Options{Client: args[2]}, true
	}
	return options, len(args) == 1
}
