// Command loadout creates a working app together with its Claude Code layer.
package main

import (
	"os"

	"loadout/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
