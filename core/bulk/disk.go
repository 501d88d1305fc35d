package bulk

import (
	"errors"
	"io/fs"
	"os"
)

// createDraft makes a file with the given mode, or the usual one if that is 0.
// The output's lock is held, so a file already there was left by a writer that died.
func createDraft(path string, mode fs.FileMode) (*os.File, error) {
	_ = os.Remove(path)
	if mode == 0 {
		return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		_ = file.Chmod(mode) // undoes the umask, where the file system has modes
	}
	return file, err
}

func writeDraft(path string, data []byte, mode fs.FileMode) error {
	file, err := createDraft(path, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

// syncDir makes renames last through a power cut, on systems that can sync a directory.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// createTemp makes a scratch file. Except on Windows it has no name, so not even kill -9 leaves it behind.
func createTemp(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, ".umbel-*.tmp")
	if err == nil {
		_ = os.Remove(file.Name())
	}
	return file, err
}

func removeTemp(file *os.File) {
	if file.Close() == nil {
		_ = os.Remove(file.Name())
	}
}
