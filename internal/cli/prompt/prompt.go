// Package prompt asks questions in a terminal. It is the only importer of survey.
package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/AlecAivazis/survey/v2"
	"github.com/AlecAivazis/survey/v2/core"
	"github.com/AlecAivazis/survey/v2/terminal"
	"golang.org/x/term"
)

// Terminal asks on standard input and standard error. Ctrl-C gives context.Canceled.
type Terminal struct{}

// New returns a Terminal.
func New(colour bool) Terminal {
	core.DisableColor = !colour
	return Terminal{}
}

// Choice is one answer on offer.
type Choice struct{ Value, About string }

// Plain returns choices that need no description.
func Plain(values []string) []Choice {
	choices := make([]Choice, len(values))
	for i, value := range values {
		choices[i].Value = value
	}
	return choices
}

func ask(p survey.Prompt, answer any, options ...survey.AskOpt) error {
	err := survey.AskOne(p, answer, append(options, survey.WithStdio(os.Stdin, os.Stderr, os.Stderr), survey.WithPageSize(pageSize()))...)
	if errors.Is(err, terminal.InterruptErr) || errors.Is(err, io.EOF) {
		return context.Canceled
	}
	return err
}

// size returns the terminal's columns and rows.
func size() (width, height int) {
	width, height, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || width == 0 || height == 0 {
		return 80, 24
	}
	return width, height
}

// pageSize leaves room for a question that wraps: survey cannot redraw what has scrolled away.
func pageSize() int {
	_, height := size()
	return max(3, height-5)
}

// Input asks for a line of text, until check accepts it.
func (Terminal) Input(question, fallback string, check func(string) error) (answer string, err error) {
	err = ask(&survey.Input{Message: question, Default: fallback}, &answer, survey.WithValidator(func(v any) error { return check(fmt.Sprint(v)) }))
	return answer, err
}

// Confirm asks for a yes or a no.
func (Terminal) Confirm(question string, fallback bool) (answer bool, err error) {
	err = ask(&survey.Confirm{Message: question, Default: fallback}, &answer)
	return answer, err
}

// Proceed asks whether to go on. A no gives context.Canceled.
func (t Terminal) Proceed(question string, fallback bool) error {
	yes, err := t.Confirm(question, fallback)
	if err == nil && !yes {
		return context.Canceled
	}
	return err
}

// Select asks for one of the choices.
func (Terminal) Select(question string, choices []Choice, fallback string) (answer string, err error) {
	values, about := split(choices, "> ")
	err = ask(&survey.Select{Message: question, Options: values, Default: fallback, Description: about}, &answer)
	return answer, err
}

// MultiSelect asks for any number of the choices.
func (Terminal) MultiSelect(question string, choices []Choice, fallback []string) (answer []string, err error) {
	values, about := split(choices, "> [x]  ")
	if len(choices) > pageSize() {
		question += fmt.Sprintf(" (%d on offer)", len(choices))
	}
	err = ask(&survey.MultiSelect{Message: question, Options: values, Default: fallback, Description: about}, &answer,
		survey.WithRemoveSelectAll(), survey.WithRemoveSelectNone())
	return answer, err
}

// split cuts each description to the terminal's width: survey redraws a list wrongly once a line wraps.
func split(choices []Choice, marker string) (values []string, about func(string, int) string) {
	for _, c := range choices {
		values = append(values, c.Value)
	}
	width, _ := size()
	return values, func(value string, i int) string {
		description := []rune(choices[i].About)
		room := max(0, width-len(marker+value+" - ")-2)
		if len(description) > room {
			return string(description[:room]) + "…"
		}
		return string(description)
	}
}
