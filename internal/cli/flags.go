package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"loadout/internal/quote"
)

// required checks for an argument that a command cannot do without. missing is the error that asks for it.
func required(missing string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New(missing)
		}
		return nil
	}
}

func exactlyOne(missing string) cobra.PositionalArgs {
	return cobra.MatchAll(required(missing), atMost(1))
}

func atMost(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) <= n {
			return nil
		}
		err := fmt.Errorf("unexpected argument %q", args[n])
		if info, _ := os.Stat(args[n]); n == 0 && info != nil && info.IsDir() {
			err = fmt.Errorf("%w\nTo work in that folder, run `loadout -C %s %s`", err, quote.Path(args[n]), cmd.Name())
		}
		return err
	}
}

// port is the --port flag.
type port uint16

func (p *port) String() string { return strconv.Itoa(int(*p)) }
func (p *port) Type() string   { return "N" }

func (p *port) Set(value string) error {
	n, err := strconv.ParseUint(value, 10, 16)
	if *p = port(n); err != nil {
		return errors.New("a port is a number from 0 to 65535")
	}
	return nil
}

// oneOf is a flag that takes one of a few words, in any letter case.
type oneOf struct {
	value   *string
	choices []string
}

func (o oneOf) String() string { return *o.value }
func (o oneOf) Type() string   { return strings.Join(o.choices, "|") }

func (o oneOf) Set(value string) error {
	if *o.value = strings.ToLower(value); !slices.Contains(o.choices, *o.value) {
		return fmt.Errorf("choose from %s", strings.Join(o.choices, ", "))
	}
	return nil
}

func addOneOf(cmd *cobra.Command, value *string, name, usage string, choices ...string) {
	cmd.Flags().Var(oneOf{value, choices}, name, usage)
	completeFlag(cmd, name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// settings is the --set flag. A value is taken whole, commas and all.
type settings map[string]string

func (settings) String() string { return "" }
func (settings) Type() string   { return "battery.option=value" }

func (s settings) Set(pair string) error {
	key, value, hasValue := strings.Cut(pair, "=")
	if !hasValue || !strings.Contains(key, ".") {
		return errors.New("write it as battery.option=value")
	}
	s[key] = value
	return nil
}

// names is a flag that takes names with commas between them, and can be repeated.
type names struct{ list *[]string }

func (names) String() string { return "" }
func (names) Type() string   { return "A,B" }

func (n names) Set(value string) error {
	*n.list = append(*n.list, splitNames(value)...)
	return nil
}

func splitNames(values ...string) []string {
	var list []string
	for name := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if name = strings.TrimSpace(name); name != "" {
			list = append(list, name)
		}
	}
	return list
}
