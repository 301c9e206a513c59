package doctor

import (
	"cmp"
	"path"
	"strings"

	"loadout/internal/guard/policy"
	"loadout/internal/tree"
)

// clientHook is a command that a client runs at an event.
type clientHook struct {
	*tree.Node
	event, command string
	code           string // the command, and the scripts that it names
}

// hooksIn returns the hooks below each event, however the client nests them.
func (k *clientChecker) hooksIn(config *tree.Node) (hooks []clientHook) {
	for event, groups := range config.Get("hooks").Members() {
		groups.Walk(func(n *tree.Node) {
			h := clientHook{Node: n, event: event, command: cmp.Or(n.Get("command").Scalar(), n.Get("bash").Scalar())}
			h.code = h.command
			for _, word := range strings.FieldsFunc(h.command, func(r rune) bool { return strings.ContainsRune(` "';)}`, r) }) {
				if strings.HasPrefix(word, "$") {
					_, word, _ = strings.Cut(word, "/")
				}
				if name := path.Clean(strings.TrimPrefix(word, "/")); scriptExtensions.Has(path.Ext(name)) && name != policy.Shim {
					if script, _, _ := k.load(name, maxConfigBytes); script != nil {
						h.code += "\n" + string(script.data)
					}
				}
			}
			if h.command != "" {
				hooks = append(hooks, h)
			}
		})
	}
	return hooks
}

func (h clientHook) asks() bool { return containsAny(h.code, `"ask" \"ask\" 'ask'`) }

func (k *clientChecker) hookFails(s *source, h clientHook, message, fix string) {
	k.at(ClientHookFails, s, h.Node, "in "+k.Title+" "+message, fix)
}

// checkHookArguments reports a hook in the form that only Claude Code knows.
func (k *clientChecker) checkHookArguments(s *source, h clientHook) {
	if len(h.Get("args").Elements()) > 0 {
		k.hookFails(s, h, "args is dropped, so this hook runs a bare "+quote(h.command), "put the arguments into command")
	}
}
