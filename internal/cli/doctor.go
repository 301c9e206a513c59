package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"loadout/internal/cli/ui"
	"loadout/internal/doctor"
	"loadout/internal/project"
	"loadout/internal/version"
)

// doctorOptions holds the flags of one run of doctor.
type doctorOptions struct {
	*app
	fix, dryRun, strict, all bool
	format                   string
}

func (a *app) doctorCommand() *cobra.Command {
	o := &doctorOptions{app: a, format: "text"}
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show what your coding agents will really do with this repo",
		Long: `Read this repo's agents, skills, rules, hooks, settings and MCP servers the way that
Claude Code does, and report what does not load, does not protect or has no effect. It does
the same for Codex, Copilot CLI, OpenCode, Cursor and Gemini CLI, if the repo has their files.

It works on any repo and runs nothing from it. It exits 1 if there is an error.
To silence a finding, put its code and its file on a line of ` + doctor.SilenceFile + `.`,
		Example: `  loadout doctor
  loadout doctor --fix --dry-run
  loadout doctor --strict --format sarif`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		PreRunE:           func(*cobra.Command, []string) error { return o.checkFlags() },
		RunE:              a.run(o.run),
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.fix, "fix", false, "make the repairs that have one right answer")
	flags.BoolVar(&o.dryRun, "dry-run", false, "with --fix, show the diff and write nothing")
	flags.BoolVar(&o.strict, "strict", false, "exit 1 on warnings too")
	flags.BoolVar(&o.all, "all", false, "list every finding, agent and file, however many there are")
	addOneOf(cmd, &o.format, "format", "how to print the result", "text", "json", "sarif")
	return cmd
}

func (o *doctorOptions) checkFlags() error {
	switch {
	case o.dryRun && !o.fix:
		return errors.New("--dry-run goes with --fix; without it, doctor never writes")
	case o.json && o.format == "sarif":
		return errors.New("--json and --format sarif are two formats; give one")
	case o.json:
		o.format = "json"
	}
	return nil
}

// doctorResult is what --json prints.
type doctorResult struct {
	Root string `json:"root"`
	*doctor.Report
	Fix *fixResult `json:"fix,omitempty"`
}

type fixResult struct {
	Written  bool              `json:"written"`
	Repaired []doctor.Finding  `json:"repaired"`
	Withheld []doctor.Withheld `json:"withheld"`
	Changes  []change          `json:"changes"`
}

func (o *doctorOptions) run(ctx context.Context, env project.Env, _ []string) (err error) {
	p, err := project.OpenForDoctor(ctx, env, o.fix && !o.dryRun)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	result := doctorResult{Root: p.Root}
	if o.fix {
		if result.Fix, err = o.runFix(ctx, p); err != nil {
			return err
		}
	}
	result.Report = p.Doctor(ctx) // after a dry run too, this describes the files on disk
	switch o.format {
	case "json":
		err = o.ui.JSON(result)
	case "sarif":
		err = o.ui.SARIF(result.Report, version.String())
	default:
		o.ui.Report(result.Report, ui.ReportOptions{Root: p.Root, All: o.all, AfterFix: o.fix})
	}
	if err == nil && (result.Count(doctor.Error) > 0 || (o.strict && result.Count(doctor.Warning) > 0)) {
		return errReported
	}
	return err
}

// runFix plans the repairs, shows them, asks and applies.
func (o *doctorOptions) runFix(ctx context.Context, p *project.Project) (*fixResult, error) {
	fixes, draft, err := p.PlanFix(ctx)
	if err != nil {
		return nil, err
	}
	shown := ui.Redacted(draft.Plan)
	result := &fixResult{
		Written:  !o.dryRun && len(fixes.Files) > 0,
		Repaired: orEmpty(fixes.Repaired),
		Withheld: orEmpty(fixes.Withheld),
		Changes:  changesOf(shown, true),
	}
	if o.format == "text" {
		o.ui.Fixes(fixes)
		if !shown.Empty() {
			o.ui.Diffs(shown) // even when nobody is asked: the diff is the only record of a deleted comment
		}
	}
	if o.format == "text" && o.asks() && result.Written {
		if err := o.prompter().Proceed("Go ahead?", true); err != nil {
			return nil, err
		}
	}
	if result.Written {
		if _, err := p.Apply(ctx, draft, project.ApplyOptions{}); err != nil {
			return nil, err
		}
	}
	if o.format == "text" {
		o.ui.Fixed(fixes, result.Written)
	}
	return result, nil
}
