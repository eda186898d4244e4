package belay_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/belay/belay/authorities"
)

const module = "github.com/belay/belay/"

// goList returns the words that go list prints, with this module's prefix as "./".
func goList(t *testing.T, env []string, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(strings.ReplaceAll(string(out), module, "./"))
}

func under(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
}

func TestImportsGoOneWay(t *testing.T) {
	for layer, may := range map[string][]string{
		"./sdk":         {},
		"./cache":       {},
		"./plugins":     {"./sdk/abi"},
		"./authorities": {"./sdk"},
		"./host":        {"./sdk/abi", "./cache", "./plugins", "./authorities"},
	} {
		for _, path := range goList(t, nil, "-deps", layer+"/...") {
			if under(path, ".") && !under(path, append(may, layer, "./internal")...) {
				t.Errorf("%s depends on %s", layer, path)
			}
		}
	}
}

func TestOnlyPluginsUsesWazeroAndItHasNoNetwork(t *testing.T) {
	for _, edge := range goList(t, nil, "-f", `{{range .Imports}}{{$.ImportPath}},{{.}} {{end}}`, "./...") {
		from, to, _ := strings.Cut(edge, ",")
		inPlugins := under(from, "./plugins")
		if !inPlugins && under(to, "github.com/tetratelabs/wazero") || inPlugins && (to == "net" || to == "net/http") {
			t.Errorf("%s imports %s", from, to)
		}
	}
}

func TestHostLinksNoCommandAndNoVendor(t *testing.T) {
	for _, path := range goList(t, nil, "-deps", "./host") {
		unwanted := under(path, "github.com/spf13", "github.com/modelcontextprotocol", "github.com/prometheus", "mvdan.cc/sh", "html/template", "testing")
		if unwanted || strings.HasPrefix(path, "./authorities/") {
			t.Errorf("a program that imports host links %s", path)
		}
	}
}

func TestModulesLinkOnlyTheSDKAndProtowire(t *testing.T) {
	for _, name := range authorities.Names() {
		dir := "./authorities/" + name
		for _, path := range goList(t, []string{"GOOS=wasip1", "GOARCH=wasm"}, "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", dir) {
			if !under(path, dir, "./sdk", "google.golang.org/protobuf/encoding/protowire", "google.golang.org/protobuf/internal") {
				t.Errorf("%s links %s", name, path)
			}
		}
	}
}

func TestRulesDoNoIO(t *testing.T) {
	for _, path := range goList(t, nil, "-f", `{{join .Imports " "}}`, "./host/internal/rules") {
		if under(path, "context", "os", "io", "sync", "./cache", "./plugins") ||
			under(path, "./host") && !under(path, "./host/internal/pattern", "./host/internal/weburl") {
			t.Errorf("rules imports %s", path)
		}
	}
}
