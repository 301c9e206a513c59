package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loadout/internal/client"
	"loadout/internal/client/hook"
	"loadout/internal/guard"
	"loadout/internal/project"
	"loadout/internal/quote"
)

func (a *app) guardCommand() *cobra.Command {
	var agent, clientName string
	cmd := &cobra.Command{
		Use:   "guard",
		Short: "Judge a coding agent's tool call (run by hooks)",
		Long: `Read one hook payload from standard input, and judge it by the policy in .claude/guard.
A call that may go on gets no answer; any other is answered in JSON. The exit code is 0.`,
		Example:           `  loadout guard explain -- git push --force origin main`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(_ context.Context, env project.Env, _ []string) error {
			if err := os.Chdir(env.Dir); err != nil {
				return err
			}
			return hook.Run(hook.Options{Agent: agent, Client: clientName}, os.Stdin, os.Stdout)
		}),
	}
	cmd.PersistentFlags().StringVar(&agent, "agent", "", "judge as the agent `NAME`")
	cmd.Flags().StringVar(&clientName, "client", "",
		"answer as `NAME` expects: "+strings.Join(client.Names(), ", ")+" (default: recognised from the payload)")
	completeFlag(cmd, "agent", a.complete(func(env project.Env) []string { return hook.OpenGuard(env.Dir).Policy.Agents() }))
	cmd.AddCommand(a.explainCommand(&agent))
	return cmd
}

func (a *app) explainCommand(agent *string) *cobra.Command {
	var o explainOptions
	cmd := &cobra.Command{
		Use:   "explain [--agent NAME] {-- COMMAND | --read FILE | --write FILE | --tool NAME}",
		Short: "Show the verdict on a command, a file read, a write or an MCP call, without making it",
		Long: `Show the guard's verdict on a call, without making it. Quote a command line that has
pipes or redirections as one argument. The exit code is 0 if it passes, and 1 if not.`,
		Example: `  loadout guard explain -- rm -rf node_modules
  loadout guard explain --agent pr-reviewer -- 'git diff | tee notes.txt'
  loadout guard explain --read .env.local
  loadout guard explain --agent documentarian --write src/index.ts
  loadout guard explain --tool mcp__db__run_sql --input '{"sql": "drop table users"}'`,
		Args: func(_ *cobra.Command, args []string) error {
			_, err := o.call(args)
			return err
		},
		RunE: a.run(func(ctx context.Context, env project.Env, args []string) error {
			call, _ := o.call(args) // checked above
			call.Dir, call.Agent = env.Dir, *agent
			return a.explain(ctx, env, call)
		}),
	}
	cmd.Flags().StringVar(&o.read, "read", "", "judge reading `FILE`")
	cmd.Flags().StringVar(&o.write, "write", "", "judge writing `FILE`")
	cmd.Flags().StringVar(&o.content, "content", "", "the `TEXT` that --write puts in the file")
	cmd.Flags().StringVar(&o.tool, "tool", "", "judge a call of the MCP tool, or other tool, `NAME`")
	cmd.Flags().StringVar(&o.input, "input", "", "the tool's arguments, as a `JSON` object")
	return cmd
}

type explainOptions struct{ read, write, content, tool, input string }

// call returns the one call that the flags and arguments describe.
func (o explainOptions) call(args []string) (guard.Call, error) {
	words := slices.Clone(args)
	for i := range words {
		if len(words) > 1 {
			words[i] = quote.Word(words[i])
		}
	}
	command := strings.Join(words, " ")
	given := slices.DeleteFunc([]string{command, o.read, o.write, o.tool}, func(value string) bool { return value == "" })
	switch {
	case len(given) != 1:
		return guard.Call{}, errors.New("name one thing to explain: a command after --, or --read FILE, --write FILE or --tool NAME")
	case o.content != "" && o.write == "", o.input != "" && o.tool == "":
		return guard.Call{}, errors.New("--content goes with --write, and --input with --tool")
	case o.read != "":
		return hook.ToolCall("Read", map[string]any{"file_path": o.read}), nil
	case o.write != "":
		return hook.ToolCall("Write", map[string]any{"file_path": o.write, "content": o.content}), nil
	case o.tool != "":
		var input map[string]any
		if json.Unmarshal([]byte(cmp.Or(o.input, "{}")), &input) != nil {
			return guard.Call{}, errors.New(`--input must be a JSON object, such as '{"sql": "select 1"}'`)
		}
		return hook.ToolCall(o.tool, input), nil
	}
	return hook.ToolCall("Bash", map[string]any{"command": command}), nil
}

func (a *app) explain(ctx context.Context, env project.Env, call guard.Call) error {
	g := hook.OpenGuard(env.Dir)
	v, agent := g.Judge(ctx, call), call.Agent
	if len(g.Policy.Agents())+len(g.Policy.Rules)+len(g.Policy.Faults) == 0 {
		a.ui.Progress("There is no policy here, so only the built-in rules apply. `loadout add guard` brings one.")
	}
	if agent != "" && !g.IsRestricted(agent) {
		a.ui.Progress(agent + " is not restricted, so the main thread's rules apply. Restricted: " + strings.Join(g.Policy.Agents(), ", "))
	}
	for _, fault := range g.Policy.Faults {
		a.ui.Error(fault)
	}
	var err error
	switch {
	case a.json:
		err = a.ui.JSON(map[string]string{"decision": v.Decision.String(), "rule": v.Rule, "reason": v.Shown(), "instead": v.Instead})
	case v.Decision == guard.Pass:
		a.ui.Out.Line("pass: no rule stops it, so your own permission settings decide.")
	default:
		a.ui.Out.Line("%s\n%s", v.Decision, v.Message())
	}
	if v.Decision != guard.Pass {
		return errors.Join(err, errReported)
	}
	return err
}
