package guard

import "strings"

// fromPowerShell rewrites the little of PowerShell that the main thread's rules need into sh.
func fromPowerShell(source string) string {
	words := strings.Split(strings.NewReplacer(`\`, "/", "$env:", "$", "$Env:", "$", "`\n", " ").Replace(source), " ")
	for i, word := range words {
		switch strings.ToLower(word) {
		case "remove-item", "ri", "del", "erase", "rd", "rmdir":
			words[i] = "rm"
		case "get-content", "gc", "type":
			if i == 0 || words[i-1] != "git" {
				words[i] = "cat"
			}
		case "select-string", "sls":
			words[i] = "grep"
		case "set-location", "sl":
			words[i] = "cd"
		case "-recurse", "/s":
			words[i] = "-r"
		case "-force", "-path", "-literalpath", "-pattern", "/q":
			words[i] = ""
		case "$home":
			words[i] = "$HOME"
		}
	}
	return strings.Join(words, " ")
}
