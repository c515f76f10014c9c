//go:build unix

package harness

import "syscall"

// Freeze sends SIGSTOP and waits until every thread has stopped. On a busy machine some run on for a while.
func (n *Node) Freeze() {
	n.tb.Helper()
	n.Signal(syscall.SIGSTOP)
	Eventually(n.tb, "the node to freeze", func() bool {
		pid, err := syscall.Wait4(n.current().command.Process.Pid, nil, syscall.WUNTRACED|syscall.WNOHANG, nil)
		if err != nil {
			n.tb.Fatal(err)
		}
		return pid != 0
	})
}
