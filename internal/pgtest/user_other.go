//go:build !unix

package pgtest

import "os/exec"

func unprivileged(*exec.Cmd) {}

func giveAway(string) error { return nil }
