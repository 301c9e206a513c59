package builder

import "os/exec"

// Open shows a URL in the user's browser.
func Open(url string) error {
	return exec.Command("rundll32", "url.dll,FileProtocolHandler", url).Run()
}
