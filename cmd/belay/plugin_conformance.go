package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/belay/belay/authorities"
	"github.com/belay/belay/cmd/belay/internal/conformance"
	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/plugins"
	"github.com/belay/belay/sdk/cases"
)

// exitNonconforming tells a module that failed from a wrong call.
const exitNonconforming exitCode = 1

func (a *app) pluginTestCommand() *cobra.Command {
	var casesPath string
	var trace bool
	cmd := &cobra.Command{
		Use:   "test FILE",
		Short: "Test a module against the protocol and your own cases",
		Long: "Test a module against the protocol and your own cases, with no network.\n" +
			"FILE is a .wasm file or a bundled authority's name. It exits with 1 if a test fails.",
		Example: "  belay plugin test plugin.wasm\n  belay plugin test --trace kovrex",
		Args:    needs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			wasm, file, err := readPluginUnderTest(args[0], casesPath)
			if err != nil {
				return err
			}
			kit := conformance.Kit{Source: plugins.Bytes(args[0], wasm), Cases: file, Report: a.printScore}
			if trace {
				kit.Trace = a.printTrace
				kit.Log = func(text string) { a.out.Lines("      log: ", text) }
			}
			summary, err := kit.Run(cmd.Context())
			if err != nil {
				return err
			}
			a.printConformance(summary, len(wasm), len(file.Cases))
			if summary.Failures > 0 {
				return exitNonconforming
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&casesPath, "cases", "", "read cases from this `file` (default: cases.json beside the module)")
	cmd.Flags().BoolVar(&trace, "trace", false, "show each message and reply, and the module's standard error")
	return cmd
}

func readPluginUnderTest(module, casesPath string) (wasm []byte, file cases.File, err error) {
	if _, bundled := authorities.Digest(module); bundled {
		wasm, err = authorities.Read(module)
	} else if wasm, err = os.ReadFile(module); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is neither a file nor a bundled authority (%s)", module, strings.Join(authorities.Names(), ", "))
	} else if beside := filepath.Join(filepath.Dir(module), "cases.json"); casesPath == "" {
		if _, missing := os.Stat(beside); missing == nil {
			casesPath = beside
		}
	}
	if err == nil && casesPath != "" {
		file, err = cases.Load(casesPath)
	}
	return wasm, file, err
}

func (a *app) printScore(s conformance.Score) {
	style := term.Green
	switch s.Grade {
	case conformance.Warn:
		style = term.Yellow
	case conformance.Fail:
		style = term.Red
	}
	a.out.Printf("%s  %s\n", style.Of(fmt.Sprintf("%-4s", s.Grade)), s.Test)
	a.out.Lines("      ", s.Problem)
	a.out.Lines("      To fix: ", s.Fix)
}

// printTrace cuts the middle out of the longest lines, which are padding.
func (a *app) printTrace(message, output []byte) {
	const keep = 1000
	shorten := func(line []byte) string {
		if len(line) <= 4*keep {
			return string(line)
		}
		return fmt.Sprintf("%s[%d more bytes]%s", line[:keep], len(line)-2*keep, line[len(line)-keep:])
	}
	a.out.Lines("      > ", shorten(message))
	a.out.Lines("      < ", shorten(output))
}

func (a *app) printConformance(s conformance.Summary, size, caseCount int) {
	rows := []term.Row{{"size", fmt.Sprintf("%d KiB", (size+1023)/1024)}}
	if s.Load > 0 {
		rows = append(rows, term.Row{"load", fmt.Sprintf("%v the first time, then %v", rounded(s.Compile), rounded(s.Load))})
	}
	if s.Call > 0 {
		rows = append(rows, term.Row{"call", rounded(s.Call)})
	}
	a.out.Printf("\n")
	a.out.Table("", rows...)
	switch {
	case s.Failures > 0:
		a.out.Printf("\n%d of %d tests failed. --trace shows each message.\n", s.Failures, s.Tests)
	case caseCount == 0:
		a.out.Printf("\n%s %s passed %d tests. It had no cases of its own: see --cases.\n", s.Info.Name, s.Info.Version, s.Tests)
	default:
		a.out.Printf("\n%s %s passed %d tests.\n", s.Info.Name, s.Info.Version, s.Tests)
	}
}

// rounded keeps two significant digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Nanosecond
	for d/unit >= 100 {
		unit *= 10
	}
	return d.Round(unit)
}
