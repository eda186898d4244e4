package install

import (
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/belay/belay/cmd/belay/internal/hook"
	"github.com/belay/belay/cmd/belay/internal/jsonedit"
	"github.com/belay/belay/cmd/belay/internal/shell"
)

// Installed reports whether the harness is set to run the hook before a tool.
// The error says why the hook would not run all the same.
func (h Harness) Installed() (bool, error) {
	doc, _, err := h.read()
	if h.Name == hook.OpenClaw && errors.Is(err, errUnreadable) {
		doc, err = jsonedit.Parse(nil)
	}
	if err != nil {
		return false, err
	}
	program := h.program(doc)
	if program == "" {
		return false, nil
	}
	if _, err := exec.LookPath(program); err != nil && !strings.Contains(program, shell.Unknown) {
		return true, errors.New("it runs " + program + ", which is gone; run belay install again")
	}
	if key := switchedOffBy(doc); key != "" {
		return true, errors.New(key + " in " + h.Settings + " switches it off")
	}
	return true, nil
}

// program returns the belay that the harness runs, or "".
func (h Harness) program(doc *jsonedit.Document) string {
	if h.Name == hook.OpenClaw {
		var how launch
		text, _ := readFile(filepath.Join(h.PluginDir(), launchFile))
		if json.Unmarshal(text, &how) != nil || len(how.Command) == 0 {
			return ""
		}
		return how.Command[0]
	}
	if found := ourHandlers(doc, h.Name, gateEvent(h.Name)); len(found) > 0 {
		return found[0].program
	}
	return ""
}

// switchedOffBy returns the setting, of any harness, that stops the hook.
func switchedOffBy(doc *jsonedit.Document) string {
	listed := func(path ...string) bool {
		list, _ := doc.Get(path...).([]any)
		return slices.Contains(list, any("belay"))
	}
	switch {
	case doc.Get("disableAllHooks") == true:
		return "disableAllHooks"
	case doc.Get("hooksConfig", "enabled") == false, listed("hooksConfig", "disabled"):
		return "hooksConfig"
	case doc.Get("plugins", "enabled") == false, doc.Get("plugins", "entries", pluginID, "enabled") == false:
		return "plugins.enabled or plugins.entries"
	case listed("plugins", "deny"), doc.Get("plugins", "allow", "0") != nil && !listed("plugins", "allow"):
		return "plugins.deny or plugins.allow"
	default:
		return ""
	}
}
