//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach takes the terminal away, where ssh would ask for a password whatever its input is.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
