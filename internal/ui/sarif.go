package ui

import (
	"net/url"

	"loadout/internal/lint"
)

// SARIF prints findings as SARIF 2.1.0, which code scanning services take.
func (u *UI) SARIF(r *lint.Report, version string) error {
	type object = map[string]any
	levels := map[lint.Severity]string{lint.Error: "error", lint.Warning: "warning", lint.Hint: "note"}
	rules := []object{}
	results := []object{}
	index := map[lint.Code]int{}
	for i, rule := range lint.Rules() {
		index[rule.Code] = i
		rules = append(rules, object{"id": rule.Code, "shortDescription": object{"text": rule.Summary},
			"defaultConfiguration": object{"level": levels[rule.Severity]}})
	}
	for _, f := range r.Findings {
		place := object{
			"artifactLocation": object{"uri": (&url.URL{Path: f.File}).String(), "uriBaseId": "%SRCROOT%"},
			"region":           object{"startLine": f.Line},
		}
		results = append(results, object{"ruleId": f.Code, "ruleIndex": index[f.Code], "level": levels[f.Severity],
			"message": object{"text": f.Message + ". Fix: " + f.Fix}, "locations": []object{{"physicalLocation": place}}})
	}
	return u.JSON(object{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{"tool": object{"driver": object{"name": "loadout", "version": version, "rules": rules}}, "results": results}}})
}
