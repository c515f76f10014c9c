package datadir

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// urlFile holds the address of the server that is using the folder.
const urlFile = "server.url"

// certificateFile holds the path of that server's TLS certificate.
const certificateFile = "server.tls"

// Advertise lets commands find a server until withdraw is called: by its data folder, and by the working directory.
func Advertise(folder, url string) (withdraw func(), err error) {
	written := []string{filepath.Join(folder, urlFile), filepath.Join(folder, certificateFile)}
	withdraw = func() {
		for _, path := range written {
			_ = os.Remove(path) // a folder stays while other servers have pointers in it
		}
	}
	absolute, err := filepath.Abs(folder)
	pointers, pointersErr := pointerFolder()
	if err := errors.Join(err, pointersErr, WriteKey(folder, urlFile, url)); err != nil {
		return withdraw, err
	}
	StartedHere(folder) // clears away what crashes left
	pointer := filepath.Join(pointers, digest(absolute))
	written = append(written, pointer, pointers)
	return withdraw, errors.Join(Create(pointers), os.WriteFile(pointer, []byte(absolute), 0o600))
}

// AdvertisedURL returns the address of the server that is using the folder, or "".
func AdvertisedURL(folder string) (string, error) { return ReadKey(folder, urlFile) }

// AdvertiseCertificate says by which certificate commands can know an advertised server.
func AdvertiseCertificate(folder, path string) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	return WriteKey(folder, certificateFile, absolute)
}

// AdvertisedCertificate returns the path of that certificate, or "".
func AdvertisedCertificate(folder string) (string, error) { return ReadKey(folder, certificateFile) }

// StartedHere returns the data folders of the servers that were started in the working directory and have not stopped.
// It finds one that uses the usual folder even if the server is another user's.
func StartedHere(usual string) (folders []string) {
	inUse := func(folder string) bool {
		_, err := os.Stat(filepath.Join(folder, urlFile))
		return err == nil
	}
	if absolute, err := filepath.Abs(usual); err == nil && inUse(absolute) {
		folders = append(folders, absolute)
	}
	pointers, err := pointerFolder()
	if err != nil {
		return folders
	}
	entries, _ := os.ReadDir(pointers)
	for _, entry := range entries {
		pointer := filepath.Join(pointers, entry.Name())
		text, _ := os.ReadFile(pointer)
		switch folder := string(text); {
		case folder == "" || slices.Contains(folders, folder):
		case inUse(folder):
			folders = append(folders, folder)
		default:
			_ = os.Remove(pointer)
		}
	}
	return folders
}

// pointerFolder is in the user's cache, since the working directory is not Ulak's to write in.
func pointerFolder() (string, error) {
	cache, err := os.UserCacheDir()
	here, hereErr := os.Getwd()
	return filepath.Join(cache, "ulak", "servers", digest(here)), errors.Join(err, hereErr)
}

func digest(path string) string {
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:12])
}
