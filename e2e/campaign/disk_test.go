//go:build linux

package campaign

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"
)

const diskBytes = 512 << 20

// disk is a file system in memory, of the test's own.
type disk struct {
	t      *testing.T
	folder string
}

// mountDisk returns nil where that is not allowed.
func mountDisk(t *testing.T) *disk {
	folder, err := os.MkdirTemp("", "ulak-disk-") // PostgreSQL's user could not enter a t.TempDir
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Remove(folder) })
	if err := syscall.Mount("tmpfs", folder, "tmpfs", 0, fmt.Sprintf("size=%d", diskBytes)); err != nil {
		t.Logf("no disk will be filled, since a tmpfs cannot be mounted: %v", err)
		return nil
	}
	t.Cleanup(func() {
		if err := syscall.Unmount(folder, syscall.MNT_DETACH); err != nil {
			t.Error(err)
		}
	})
	return &disk{t, folder}
}

// fill shrinks the disk to what it holds, for a while.
func (d *disk) fill(duration time.Duration) {
	err := error(syscall.EINVAL) // which says that it has grown since it was measured
	for try := 0; try < 100 && errors.Is(err, syscall.EINVAL); try++ {
		var usage syscall.Statfs_t
		err = syscall.Statfs(d.folder, &usage)
		if err == nil {
			err = d.resize(max(usage.Blocks-usage.Bfree, 1) * uint64(usage.Bsize))
		}
	}
	time.Sleep(duration)
	if err := errors.Join(err, d.resize(diskBytes)); err != nil {
		d.t.Errorf("resizing the disk: %v", err)
	}
}

func (d *disk) resize(bytes uint64) error {
	return syscall.Mount("tmpfs", d.folder, "tmpfs", syscall.MS_REMOUNT, fmt.Sprintf("size=%d", bytes))
}
