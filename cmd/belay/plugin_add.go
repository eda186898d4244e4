package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"

	"github.com/belay/belay/authorities"
	"github.com/belay/belay/cmd/belay/internal/tomledit"
	"github.com/belay/belay/host"
)

// An addition is one run of plugin add.
type addition struct {
	*app
	// module is empty if the table keeps the one that it has.
	name, module              string
	endpoint, keyEnv, keyFile string
	settings                  []string
	noPin, yes                bool
}

func (a *app) pluginAddCommand() *cobra.Command {
	add := &addition{app: a}
	cmd := &cobra.Command{
		Use:   "add NAME|FILE",
		Short: "Show what a module is and wants, then add it to belay.toml, pinned",
		Long: "Show what a module is and wants, then add it to belay.toml, pinned to its digest.\n\n" +
			"NAME is a bundled module, or an authority that you have: adding it again updates its pin.",
		Example: "  belay plugin add kovrex\n  belay plugin add ./mine.wasm --set max_age_days=30",
		Args:    needs(1, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return authorities.Names(), cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, args []string) error { return add.run(cmd.Context(), args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&add.name, "name", "", "the authority's `name` in belay.toml (default: the module's own)")
	flags.StringVar(&add.endpoint, "endpoint", "", "the vendor's `URL` (default: the module's suggestion)")
	flags.StringVar(&add.keyEnv, "key-env", "", "the environment `variable` that holds the key (default: the module's suggestion)")
	flags.StringVar(&add.keyFile, "key-file", "", "the `file` that holds the key")
	flags.StringArrayVar(&add.settings, "set", nil, "a setting for the module, as `key=value`; may be repeated")
	flags.BoolVar(&add.noPin, "no-pin", false, "follow every change of the module")
	flags.BoolVar(&add.yes, "yes", false, "give a module file the endpoint and key that it suggests")
	cmd.MarkFlagsMutuallyExclusive("key-env", "key-file")
	return cmd
}

func (add *addition) run(ctx context.Context, arg string) error {
	if _, set := os.LookupEnv(add.keyEnv); !set && add.keyEnv != strings.ToUpper(add.keyEnv) {
		return errors.New("--key-env takes the name of a variable, such as VENDOR_API_KEY, and not the key itself")
	}
	var all []host.Plugin
	path, changed, err := add.editConfig(func(doc *tomledit.Document) (err error) {
		if err := add.identify(ctx, doc, arg); err != nil {
			return err
		}
		all, err = add.edit(ctx, doc)
		return err
	})
	if err != nil {
		return err
	}
	if changed {
		add.out.Printf("Wrote [authorities.%s] to %s\n", add.name, path)
	} else {
		add.out.Printf("%s is up to date.\n", path)
	}
	p, _ := pluginNamed(all, add.name)
	if p.KeyMissing {
		add.out.Printf("Until %s holds the key, URLs will wait for a person.\n", keyPlace(p))
	}
	add.warnOfBroken(all)
	return nil
}

// identify settles which table is meant, and which module.
func (add *addition) identify(ctx context.Context, doc *tomledit.Document, arg string) (err error) {
	if add.keyFile != "" {
		if add.keyFile, err = absolute(add.keyFile); err != nil {
			return err
		}
	}
	add.name = strings.ToLower(add.name)
	if !isPath(arg) {
		if arg = strings.ToLower(arg); add.name == "" {
			add.name = arg
		} else {
			add.module = arg
		}
		return nil
	}
	if add.module, err = absolute(arg); err != nil || add.name != "" {
		return err
	}
	present, _ := add.pluginsIn(ctx, doc) // a mistake shows in the next step
	for _, p := range present {
		if p.Module == add.module {
			add.name, add.module = p.Name, ""
			return nil
		}
	}
	return add.takeModulesName(ctx, doc)
}

// absolute leaves a leading ~ to the configuration, since no shell expands it
// after --flag=.
func absolute(path string) (string, error) {
	if strings.HasPrefix(path, "~/") {
		return path, nil
	}
	return filepath.Abs(path)
}

// takeModulesName never picks a name that is in use: a stranger's file could
// otherwise replace an authority, and inherit its key, by calling itself so.
func (add *addition) takeModulesName(ctx context.Context, doc *tomledit.Document) error {
	add.name = "new-plugin"
	scratch, _ := tomledit.Parse(nil)
	p, err := add.describe(ctx, scratch)
	if err != nil {
		return err
	}
	add.name = strings.ReplaceAll(strings.ToLower(p.Info.Name), ".", "-")
	if _, bundled := authorities.Digest(add.name); bundled || doc.Get("authorities", add.name) != nil {
		return fmt.Errorf("the module calls itself %s, a name that is taken; choose another with --name, or replace that authority with --name %[1]s", add.name)
	}
	return nil
}

// edit returns the authorities as the edited doc has them.
func (add *addition) edit(ctx context.Context, doc *tomledit.Document) ([]host.Plugin, error) {
	// The old pin has to go before the module can be asked, but its line should
	// keep its place and its comment.
	unpinned, _ := tomledit.Parse(doc.Bytes())
	p, err := add.describe(ctx, unpinned)
	if err != nil {
		return nil, err
	}
	suggested := add.takeSuggestions(&p)
	add.printPlugin(p)
	if suggested && isPath(p.Module) && !add.yes {
		return nil, errors.New("this module would send the URLs that agents open, and that key, to that endpoint; " +
			"if you trust both, run this again with --yes, or choose your own with --endpoint and --key-env")
	}
	if add.noPin {
		p.Digest = ""
	}
	if err := add.write(doc, p.Digest); err != nil {
		return nil, err
	}
	all, err := add.pluginsIn(ctx, doc)
	p, _ = pluginNamed(all, add.name)
	return all, cmp.Or(err, errors.Unwrap(p.Err)) // without the place in a file that is not written
}

// describe writes the table to doc without a pin, and asks the module about itself.
func (add *addition) describe(ctx context.Context, doc *tomledit.Document) (host.Plugin, error) {
	if err := add.write(doc, ""); err != nil {
		return host.Plugin{}, err
	}
	all, err := add.pluginsIn(ctx, doc)
	p, _ := pluginNamed(all, add.name)
	if p.Info.Name == "" {
		return p, cmp.Or(err, errors.Unwrap(p.Err))
	}
	return p, nil
}

// takeSuggestions fills in what the module needs and the user has not chosen.
func (add *addition) takeSuggestions(p *host.Plugin) (took bool) {
	wants := p.Info.Remote
	if wants == nil {
		return false
	}
	if p.Endpoint == "" && wants.Endpoint != "" {
		add.endpoint, p.Endpoint, took = wants.Endpoint, wants.Endpoint, true
	}
	if p.KeyEnv == "" && p.KeyFile == "" && wants.KeyHeader != "" && wants.KeyEnv != "" {
		add.keyEnv, p.KeyEnv, took = wants.KeyEnv, wants.KeyEnv, true
	}
	return took
}

// write changes what was asked for, and leaves the rest of the table alone.
func (add *addition) write(doc *tomledit.Document, pin string) error {
	var errs []error
	at := func(key ...string) []string { return append([]string{"authorities", add.name}, key...) }
	set := func(key, value string, replaces ...string) {
		if value == "" {
			return
		}
		errs = append(errs, doc.Set(value, at(key)...))
		for _, old := range replaces {
			errs = append(errs, doc.Delete(at(old)...))
		}
	}
	if doc.Get(at()...) == nil {
		set("module", cmp.Or(add.module, add.name))
	} else {
		set("module", add.module)
	}
	if doc.Get(at("enabled")...) == false {
		errs = append(errs, doc.Set(true, at("enabled")...))
	}
	if set("sha256", pin); pin == "" {
		errs = append(errs, doc.Delete(at("sha256")...))
	}
	set("endpoint", add.endpoint)
	set("key_env", add.keyEnv, "key_file")
	set("key_file", add.keyFile, "key_env")
	for _, setting := range add.settings {
		key, value, ok := strings.Cut(setting, "=")
		if key = strings.TrimSpace(key); !ok || key == "" {
			return fmt.Errorf("--set %s: write key=value", setting)
		}
		errs = append(errs, doc.Set(settingValue(value), at("settings", key)...))
	}
	return cmp.Or(errs...)
}

// settingValue reads text as TOML where it can, so that 30 is a number, and
// otherwise as a string.
func settingValue(text string) any {
	var parsed struct{ V any }
	if toml.Unmarshal([]byte("v = "+text), &parsed) != nil {
		return text
	}
	return parsed.V
}
