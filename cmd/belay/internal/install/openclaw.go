package install

import (
	"embed"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/belay/belay/cmd/belay/internal/jsonedit"
)

const pluginID = "belay"

//go:embed openclaw/index.js openclaw/package.json openclaw/openclaw.plugin.json openclaw/skills
var plugin embed.FS

func pluginFiles() []string {
	return []string{"index.js", "package.json", "openclaw.plugin.json", "skills/belay/SKILL.md"}
}

// A launch tells the plugin, in launchFile, how to run the hook.
type launch struct {
	Command   []string `json:"command"`
	TimeoutMs int64    `json:"timeoutMs"`
}

const launchFile = "launch.json"

// PluginDir returns where OpenClaw finds the plugin.
func (h Harness) PluginDir() string {
	return filepath.Join(filepath.Dir(h.Settings), "extensions", pluginID)
}

func (h Harness) installPlugin(c Command) (p Plan, err error) {
	how, err := json.Marshal(launch{c.args(h.Name), c.timeout().Milliseconds()})
	errs := []error{err, p.put(filepath.Join(h.PluginDir(), launchFile), append(how, '\n'))}
	for _, name := range pluginFiles() {
		content, err := plugin.ReadFile("openclaw/" + name)
		errs = append(errs, err, p.put(filepath.Join(h.PluginDir(), name), content))
	}
	// OpenClaw's settings may be any JSON5, which only its own command can edit.
	if err = h.addTo(&p, c); errors.Is(err, errUnreadable) {
		p.ByHand, err = h.Settings+" is not plain JSON, so run: openclaw plugins enable belay", nil
	}
	return p, errors.Join(append(errs, err)...)
}

func (h Harness) uninstallPlugin() (p Plan, err error) {
	errs := []error{h.removeFrom(&p)}
	for _, name := range append(pluginFiles(), launchFile) {
		errs = append(errs, p.put(filepath.Join(h.PluginDir(), name), nil))
	}
	if errors.Is(errs[0], errUnreadable) {
		if errs[0] = nil; len(p.Changes) > 0 {
			p.ByHand = "Remove belay from plugins.entries and plugins.allow in " + h.Settings
		}
	}
	for _, dir := range []string{"skills/belay", "skills", ""} {
		p.emptied = append(p.emptied, filepath.Join(h.PluginDir(), dir))
	}
	return p, errors.Join(errs...)
}

func enablePlugin(doc *jsonedit.Document) error {
	if err := doc.Set(true, "plugins", "entries", pluginID, "enabled"); err != nil {
		return err
	}
	// Starting an allow list would shut out every other plugin.
	if allowed, _ := doc.Get("plugins", "allow").([]any); len(allowed) > 0 && !slices.Contains(allowed, any(pluginID)) {
		return doc.Append(pluginID, "plugins", "allow")
	}
	return nil
}

func disablePlugin(doc *jsonedit.Document) {
	doc.Delete("plugins", "entries", pluginID)
	// Emptying an allow list would let every other plugin in.
	allowed, _ := doc.Get("plugins", "allow").([]any)
	if i := slices.Index(allowed, any(pluginID)); i >= 0 && len(allowed) > 1 {
		doc.Delete("plugins", "allow", strconv.Itoa(i))
	}
}
