package tomledit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/belay/belay/cmd/belay/internal/atomicfile"
)

// EditFile lets edit change the file at path, which need not exist, and then
// replaces the file in one step. If edit fails, nothing is written.
func EditFile(path string, edit func(*Document) error) (changed bool, err error) {
	before, err := read(path)
	if err != nil {
		return false, err
	}
	d, err := Parse(before)
	if err != nil {
		return false, fmt.Errorf("%s: %w", path, err)
	}
	if err := edit(d); err != nil || bytes.Equal(d.Bytes(), before) {
		return false, err
	}
	// edit may have taken seconds, to compile a module.
	if now, err := read(path); err != nil || !bytes.Equal(now, before) {
		return false, errors.Join(fmt.Errorf("%s changed meanwhile and was left alone; run the command again", path), err)
	}
	after := d.Bytes()
	if len(bytes.Trim(after, "\ufeff \t\r\n")) == 0 {
		after = []byte("# Nothing is set.\n") // an empty file is taken for an accident
	}
	return true, atomicfile.Write(path, after)
}

func read(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}
