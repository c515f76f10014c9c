package datadir

import "strings"

// EncryptionKeys is the file of generated encryption keys in a folder. It holds one key, or while that is being
// changed several, one a line, of which the first seals.
type EncryptionKeys struct{ Folder string }

// Read returns none if there is no such file.
func (f EncryptionKeys) Read() ([]string, error) {
	text, err := ReadKey(f.Folder, EncryptionKeyFile)
	return strings.Fields(text), err
}

// Add puts a key in front of the others.
func (f EncryptionKeys) Add(key string) error {
	keys, err := f.Read()
	if err != nil {
		return err
	}
	return WriteKey(f.Folder, EncryptionKeyFile, strings.Join(append([]string{key}, keys...), "\n"))
}

// KeepOnly leaves one key in the file.
func (f EncryptionKeys) KeepOnly(key string) error { return WriteKey(f.Folder, EncryptionKeyFile, key) }
