package repopath

import (
	"os"
	"path/filepath"
)

// Real returns where an absolute path leads: links are followed in as much of
// it as exists, a link to a file that is not there yet among them.
func Real(name string) string { return follow(name, 0) }

func follow(name string, links int) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if filepath.Dir(name) == name || len(name) > 4096 {
		return name
	}
	name = filepath.Join(follow(filepath.Dir(name), links), filepath.Base(name))
	target, err := os.Readlink(name)
	if err != nil || links > 3 {
		return name
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(name), target)
	}
	return follow(target, links+1)
}
