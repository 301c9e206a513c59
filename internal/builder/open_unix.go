//go:build unix

package builder

import (
	"os/exec"
	"runtime"
	"syscall"
)

// Open shows a URL in the user's browser. It may not return until the browser ends.
func Open(url string) error {
	cmd := exec.Command("xdg-open", url)
	if runtime.GOOS == "darwin" {
		cmd = exec.Command("open", url)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // or Ctrl-C would end a browser that starts now
	return cmd.Run()
}
