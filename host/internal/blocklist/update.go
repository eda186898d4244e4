package blocklist

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// The endings of a list's files.
const (
	indexFile   = ".index"
	failureFile = ".failure"
	claimFile   = ".claim"
	partialFile = ".partial"
)

func (l *List) path(ending string) string { return filepath.Join(l.dir, l.id+ending) }

// A failure is the last update, if that failed.
type failure struct {
	Time   time.Time
	Cause  string
	Source stamp
}

// lastFailure returns the zero failure if none is on record.
func (l *List) lastFailure() failure {
	var f failure
	if content, err := os.ReadFile(l.path(failureFile)); err != nil || json.Unmarshal(content, &f) != nil {
		return failure{}
	}
	return f
}

// Update reads the list from its source and replaces its index. If it fails, the
// old index stands, and [List.Status] tells of the failure until the next update.
func (l *List) Update(ctx context.Context) error {
	var source stamp
	if l.remote() {
		release, err := l.claim()
		if err != nil {
			return err
		}
		defer release()
	} else {
		source = stampOf(l.Source) // before reading, so that a change meanwhile shows
	}
	err := inPlainWords(l.rebuild(ctx, source))
	switch {
	case err == nil:
		_ = os.Remove(l.path(failureFile)) // mostly there is none
	case ctx.Err() == nil:
		// The caller has err, whether or not this can be written.
		_ = l.replace(failureFile, func(w io.Writer) error {
			return json.NewEncoder(w).Encode(failure{time.Now(), err.Error(), source})
		})
	}
	return err
}

func inPlainWords(err error) error {
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &tooLarge):
		return fmt.Errorf("it is larger than %d MiB", maxBytes>>20)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it was cut short")
	}
	return err
}

func (l *List) rebuild(ctx context.Context, source stamp) error {
	f, err := l.read(ctx)
	if err != nil {
		return err
	}
	if err := l.accept(f); err != nil {
		return err
	}
	kept, err := l.entriesToKeep(f)
	if err != nil {
		return err
	}
	s := summary{skipped: f.skipped, firstSkipped: f.firstSkipped, updated: time.Now(), source: source, merged: kept != nil}
	blocks := buildIndex(append(f.entries, kept...), s)
	err = l.replace(indexFile, func(w io.Writer) error {
		buffer := bufio.NewWriterSize(w, 1<<20)
		for i := range blocks {
			_, _ = buffer.Write(blocks[i][:]) // Flush reports the error
		}
		return buffer.Flush()
	})
	if err == nil && s.merged {
		return fmt.Errorf("it looks like an error message (see line %d), so the old entries stay beside the new", f.firstSkipped)
	}
	return err
}

// accept refuses what is more likely an accident than the list.
func (l *List) accept(f *feed) error {
	old, _ := l.summary() // zero if there is none
	switch n := len(f.entries); {
	case n == 0 && f.skipped > 0:
		return fmt.Errorf("it has no entry in a known format (see line %d)", f.firstSkipped)
	case n == 0 && l.remote():
		return errors.New("it is empty")
	case n == 0 && f.comments == 0:
		return errors.New("it is empty; if it is meant to be, put a # comment in it")
	case l.remote() && n < old.entries/10 && n < f.skipped:
		return fmt.Errorf("it looks like an error message: %d entries among %d other lines, where there were %d", n, f.skipped, old.entries)
	}
	return nil
}

// entriesToKeep returns those of the list as it stands, if f is a file that was
// mostly readable and now is not. It may be an error message that overwrote the
// list, or an edit with mistakes, and to block both is right for either.
func (l *List) entriesToKeep(f *feed) ([]entry, error) {
	ix, err := openIndex(l.dir, l.id+indexFile)
	if err != nil {
		return nil, nil // there is no list to keep
	}
	defer ix.close()
	if l.remote() || f.skipped == 0 || f.skipped < len(f.entries) || ix.skipped >= ix.entries && !ix.merged {
		return nil, nil
	}
	return ix.all()
}

// replace writes one of the list's files, so that readers see all of it or none.
func (l *List) replace(ending string, write func(io.Writer) error) error {
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	dir, err := os.OpenRoot(l.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	l.removeAbandoned()
	partial := rand.Text() + partialFile
	file, err := dir.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = cmp.Or(write(file), file.Sync(), file.Close()); err == nil {
		err = dir.Rename(partial, l.id+ending)
	}
	if err != nil {
		_ = dir.Remove(partial) // else a later update does
	}
	return err
}

// removeAbandoned removes the partial files of processes that were killed.
func (l *List) removeAbandoned() {
	files, _ := os.ReadDir(l.dir) // tidying is no reason to fail
	for _, file := range files {
		if info, err := file.Info(); err == nil && filepath.Ext(file.Name()) == partialFile && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(l.dir, file.Name()))
		}
	}
}
