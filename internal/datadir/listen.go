package datadir

import (
	"os"
	"path/filepath"
	"strings"
)

// ListenSecretFile returns the folder and the name of the file in which `ulak listen` keeps a secret between runs.
func ListenSecretFile(scope ...string) (folder, name string, err error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "ulak", "listen"), digest(strings.Join(scope, "\n")) + ".key", err
}
