package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay/belay/cmd/belay/internal/atomicfile"
	"github.com/belay/belay/cmd/belay/internal/hook"
	"github.com/belay/belay/cmd/belay/internal/jsonedit"
)

// backupSuffix ends the name of the copy of a settings file from before Belay.
const backupSuffix = ".before-belay"

// A Change replaces one file. Nil stands for no file.
type Change struct {
	Path     string
	Old, New []byte
	// Copy is set for a backup or a file of the plugin, which holds nothing to review.
	Copy bool
}

// A Plan is what installing or uninstalling would do. With no changes, it is done.
type Plan struct {
	Changes []Change
	// Next is what makes the changes take effect.
	Next string
	// ByHand is what is left for the user to do, if anything.
	ByHand string
	// emptied are folders of ours, innermost first.
	emptied []string
}

// Apply makes the changes in order.
func (p Plan) Apply() error {
	for _, c := range p.Changes {
		if err := c.apply(); err != nil {
			return err
		}
	}
	for _, dir := range p.emptied {
		_ = os.Remove(dir) // it stays if the user keeps something in it
	}
	return nil
}

func (c Change) apply() error {
	if now, err := readFile(c.Path); err != nil || !bytes.Equal(now, c.Old) {
		return errors.Join(err, fmt.Errorf("%s changed meanwhile; try again", c.Path))
	}
	if c.New == nil {
		return os.Remove(c.Path)
	}
	return atomicfile.Write(c.Path, c.New)
}

// put plans to give a file this content, unless it has it.
func (p *Plan) put(path string, content []byte) error {
	old, err := readFile(path)
	if err == nil && (!bytes.Equal(old, content) || (old == nil) != (content == nil)) {
		p.Changes = append(p.Changes, Change{Path: path, Old: old, New: content, Copy: isCopy(path)})
	}
	return err
}

func isCopy(path string) bool {
	copied := func(name string) bool { return strings.HasSuffix(filepath.ToSlash(path), name) }
	return copied(backupSuffix) || slices.ContainsFunc(pluginFiles(), copied)
}

func readFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if target, err := os.Readlink(path); err == nil {
		return nil, fmt.Errorf("%s is a link to %s, which does not exist", path, target)
	}
	return nil, nil
}

// errUnreadable marks settings that are not JSON.
var errUnreadable = errors.New("it is left as it is")

func (h Harness) read() (*jsonedit.Document, []byte, error) {
	text, err := readFile(h.Settings)
	if err != nil {
		return nil, nil, err
	}
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w; %w", h.Settings, err, errUnreadable)
	}
	return doc, text, nil
}

// Install plans to have the harness run c.
func (h Harness) Install(c Command) (p Plan, err error) {
	if h.Name == hook.OpenClaw {
		p, err = h.installPlugin(c)
	} else {
		err = h.addTo(&p, c)
	}
	p.Next = h.Next
	return p, err
}

// Uninstall plans to undo [Harness.Install], and to keep what the user has
// changed since.
func (h Harness) Uninstall() (p Plan, err error) {
	if h.Name == hook.OpenClaw {
		p, err = h.uninstallPlugin()
	} else {
		err = h.removeFrom(&p)
	}
	p.Next = "Restart it."
	return p, err
}

func (h Harness) add(doc *jsonedit.Document, c Command) error {
	if h.Name == hook.OpenClaw {
		return enablePlugin(doc)
	}
	return addHooks(doc, h.Name, c)
}

// strip takes Belay out of the settings, and reports whether it was in them.
func (h Harness) strip(doc *jsonedit.Document) bool {
	before := doc.Bytes()
	if h.Name == hook.OpenClaw {
		disablePlugin(doc)
	} else {
		removeHooks(doc, h.Name)
	}
	return !bytes.Equal(before, doc.Bytes())
}

func (h Harness) addTo(p *Plan, c Command) error {
	doc, text, err := h.read()
	if err != nil {
		return err
	}
	// A later install must not replace the backup with settings that hold Belay.
	if original, _ := jsonedit.Parse(text); text != nil && !h.strip(original) {
		if err := p.put(h.Settings+backupSuffix, text); err != nil {
			return err
		}
	}
	if err := h.add(doc, c); err != nil {
		return fmt.Errorf("%s: %w; it is left as it is", h.Settings, err)
	}
	return p.put(h.Settings, doc.Bytes())
}

func (h Harness) removeFrom(p *Plan) error {
	doc, _, err := h.read()
	if err != nil || !h.strip(doc) {
		return err
	}
	backup, err := readFile(h.Settings + backupSuffix)
	if err != nil {
		return err
	}
	// If the user has changed nothing since, the file gets its very bytes back, or goes
	// if there was none. Removing a link would leave the hook in the file behind it.
	_, notLink := os.Readlink(h.Settings)
	if original, err := jsonedit.Parse(backup); err == nil && h.untouched(original, doc) && (backup != nil || notLink != nil) {
		return errors.Join(p.put(h.Settings, backup), p.put(h.Settings+backupSuffix, nil))
	}
	return p.put(h.Settings, doc.Bytes())
}

// untouched reports whether stripped is what installing into original and
// stripping it again would give.
func (h Harness) untouched(original, stripped *jsonedit.Document) bool {
	return h.add(original, Command{Program: "belay"}) == nil && h.strip(original) && bytes.Equal(original.Bytes(), stripped.Bytes())
}
