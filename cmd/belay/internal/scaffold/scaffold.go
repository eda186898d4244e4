// Package scaffold writes a new authority's project: working source, test cases,
// a README, and a copy of the SDK, so that it builds anywhere.
package scaffold

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/belay/belay/sdk"
)

// Each template ends in .tmpl, so that Go takes none for a package or a module.
//
//go:embed all:templates
var templates embed.FS

// A Project is what [Write] made, with the commands to run in its folder.
type Project struct {
	Name, Build, Test string

	source, module, ignore string
	// sdkFrom is the SDK's folder in [sdk.Source], and sdkTo that of its copy.
	sdkFrom, sdkTo string
}

// Languages returns the languages that [Write] knows.
func Languages() []string { return []string{"go", "rust", "assemblyscript"} }

func newProject(language, name string) (Project, error) {
	p := Project{Name: name, Test: "belay plugin test plugin.wasm", module: "plugin.wasm", sdkFrom: language, sdkTo: "belay-sdk"}
	switch language {
	case "go":
		p.Build = "GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o plugin.wasm ."
		p.source, p.ignore, p.sdkFrom, p.sdkTo = "main.go", "/plugin.wasm", ".", "belay-sdk/sdk"
	case "rust":
		p.Build = "cargo build --release --target wasm32-unknown-unknown"
		p.source, p.ignore, p.module = "src/lib.rs", "/target/", "target/wasm32-unknown-unknown/release/plugin.wasm"
		p.Test = "belay plugin test --cases cases.json " + p.module
	case "assemblyscript":
		p.Build = "npm install && npm run build"
		p.source, p.ignore = "assembly/index.ts", "/node_modules/\n/plugin.wasm"
	default:
		return p, fmt.Errorf("there is no SDK for %q: choose one of %s", language, strings.Join(Languages(), ", "))
	}
	return p, nil
}

// Write makes a project in dir, which must be new or hold only hidden files such
// as .git. The authority is named after it. No file is overwritten.
func Write(language, dir string) (Project, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return Project{}, err
	}
	p, err := newProject(language, nameOf(filepath.Base(absolute)))
	if err != nil {
		return p, err
	}
	if err := requireEmpty(dir); err != nil {
		return p, err
	}
	files, err := p.files(language)
	if err != nil {
		return p, err
	}
	for name, content := range files {
		if err := create(filepath.Join(dir, filepath.FromSlash(name)), content); err != nil {
			return p, err
		}
	}
	return p, nil
}

// nameOf makes a name that suits the protocol, belay.toml, Cargo and npm alike.
func nameOf(folder string) string {
	words := strings.FieldsFunc(strings.ToLower(folder), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.TrimLeft(strings.Join(words, "-"), "-0123456789")
	return cmp.Or(strings.TrimRight(name[:min(len(name), 40)], "-"), "plugin")
}

func requireEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return fmt.Errorf("%s already holds %s: name a new or empty folder", dir, entry.Name())
		}
	}
	return err
}

func (p Project) files(language string) (map[string]string, error) {
	shared, err1 := readAll(templates, "templates/shared")
	own, err2 := readAll(templates, "templates/"+language)
	library, err3 := readAll(sdk.Source, p.sdkFrom)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	maps.Copy(own, shared)
	fill := strings.NewReplacer("{{name}}", p.Name, "{{build}}", p.Build, "{{test}}", p.Test, "{{source}}", p.source, "{{module}}", p.module)
	files := map[string]string{".gitignore": p.ignore + "\n"}
	for name, content := range own {
		files[strings.TrimSuffix(name, ".tmpl")] = fill.Replace(content)
	}
	for name, content := range library {
		// The Go SDK's folder also holds the other SDKs, and its own tests.
		if language != "go" || path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
			files[path.Join(p.sdkTo, name)] = content
		}
	}
	return files, nil
}

// readAll returns the files under root, by their paths from it.
func readAll(source fs.FS, root string) (map[string]string, error) {
	files := map[string]string{}
	return files, fs.WalkDir(source, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(source, name)
		files[strings.TrimPrefix(name, root+"/")] = string(content)
		return err
	})
}

// create leaves a file that is already there, which can only be a hidden one.
func create(name, content string) error {
	if _, err := os.Lstat(name); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(content), 0o644)
}
