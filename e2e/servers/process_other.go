//go:build !linux

package servers

import "os/exec"

func dieWithTests(*exec.Cmd) {}

func killAll(command *exec.Cmd) {
	_ = command.Process.Kill() // it may have ended
}
