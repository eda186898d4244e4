package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/belay/belay/host"
)

func (a *app) seenCommand() *cobra.Command {
	var s host.Sighting
	cmd := &cobra.Command{
		Use:   "seen --run R --from user|search|page",
		Short: "Give provenance to the links in a text on standard input",
		Long: `Give provenance to the links in a text on standard input: prose, Markdown, HTML or JSON.

With provenance on, an agent opens only the links that its run has seen. Never let a model run this command.`,
		Example: "  echo 'Compare prices on shop.example' | belay seen --run 42 --from user\n" +
			"  belay seen --run 42 --from search --query 'kettle prices' < results.json\n" +
			"  belay seen --run 43 --parent 42",
		Args: needs(0, 0),
	}
	asJSON := jsonFlag(cmd)
	cmd.Flags().StringVar(&s.Run, "run", "", "the `id` of the conversation or task")
	cmd.Flags().StringVar(&s.Agent, "agent", "", "the agent's `name`; on a server, the run is then that agent's")
	cmd.Flags().StringVar((*string)(&s.From), "from", "", "who showed the text: user, search or page")
	cmd.Flags().StringVar(&s.Query, "query", "", "what the agent searched for; links that only echo it do not count")
	cmd.Flags().StringVar(&s.Page, "page", "", "the page's `URL`, for its relative links; the run must have been allowed to open it")
	parent := cmd.Flags().String("parent", "", "let the run inherit from the run with this `id`; --from is then optional")
	complete(cmd, "from", "user", "search", "page")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if s.Run == "" {
			return errors.New("provenance is kept by run: give --run")
		}
		if s.From == "" && *parent == "" {
			return errors.New("say who showed the text: give --from user, search or page")
		}
		if err := s.Validate(); err != nil && s.From != "" {
			return err
		}
		h, err := a.guard(cmd.Context())
		if err != nil {
			return err
		}
		if *parent != "" {
			if err := h.Inherit(host.WithAgent(cmd.Context(), s.Agent), s.Run, *parent); err != nil || s.From == "" {
				return err
			}
		}
		if s.Text, err = readText(os.Stdin); err != nil {
			return err
		}
		count, err := h.Seen(cmd.Context(), s)
		if err == nil {
			a.printSeen(s, count, *asJSON)
		}
		return err
	}
	return cmd
}

func (a *app) printSeen(s host.Sighting, count int, asJSON bool) {
	switch {
	case asJSON:
		a.out.JSON(map[string]int{"links": count})
	case count == 0 && s.Page != "":
		a.out.Printf("Recorded no link for run %s. A page's links count once the run was allowed to open it under provenance = \"links\".\n", s.Run)
	default:
		a.out.Printf("Recorded %s for run %s.\n", countLinks(count), s.Run)
	}
}

func countLinks(count int) string {
	if count == 1 {
		return "1 link"
	}
	return fmt.Sprint(count, " links")
}

// readText reads a text in which links are to be found.
func readText(r io.Reader) (string, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, host.MaxSighting+1))
	if len(text) > host.MaxSighting {
		return "", fmt.Errorf("the text is longer than %d MiB; give it in parts", host.MaxSighting>>20)
	}
	return string(text), err
}
