//go:build unix

package pgtest

import (
	"os"
	"os/exec"
	"syscall"
)

// PostgreSQL and PgBouncer refuse to run as root.
const nobody = 65534

func unprivileged(command *exec.Cmd) {
	if os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
}

func giveAway(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}
