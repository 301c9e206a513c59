package git

import (
	"os/exec"
	"syscall"
)

// detach takes the console away, where ssh would ask for a password whatever its input is.
func detach(cmd *exec.Cmd) {
	const detachedProcess = 0x8
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: detachedProcess}
}
