package main

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/term"
	"github.com/belay/belay/host"
)

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "plan DOMAIN...",
		Short:             "Show which pages of a site will need you",
		Args:              needs(1, math.MaxInt),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := jsonFlag(cmd)
	agent := cmd.Flags().String("agent", "", "apply the policy of the agent with this `name`")
	cmd.RunE = func(cmd *cobra.Command, domains []string) error {
		h, err := a.host(cmd.Context())
		if err != nil {
			return err
		}
		var failed error
		for _, domain := range domains {
			switch plan, err := h.Plan(host.WithAgent(cmd.Context(), *agent), domain); {
			case err != nil:
				a.warn(err)
				failed = exitError
			case *asJSON:
				a.out.JSON(plan)
			default:
				a.printPlan(plan)
			}
		}
		return failed
	}
	return cmd
}

func (a *app) printPlan(plan host.Plan) {
	a.out.Printf("%s\n", term.Bold.Of(plan.Host))
	if plan.Home != nil {
		a.out.Printf("  Its home page, before any rule below: %s (%s).\n", treatmentWords(plan.Home.Treatment), plan.Home.Code)
	}
	if len(plan.Catalogues) == 0 {
		a.out.Printf("  No authority here keeps a catalogue of pages; see belay plugin list.\n")
	}
	for _, c := range plan.Catalogues {
		a.printCatalogue(c)
	}

	byTreatment := map[string][]string{}
	for _, rule := range plan.PathRules {
		byTreatment[rule.Treatment] = append(byTreatment[rule.Treatment], rule.Type)
	}
	var rows []term.Row
	for _, treatment := range slices.Sorted(maps.Keys(byTreatment)) {
		rows = append(rows, term.Row{treatmentWords(treatment), strings.Join(byTreatment[treatment], ", ")})
	}
	if len(rows) > 0 {
		a.out.Printf("  Path rules, which apply on any site:\n")
		a.out.Table("    ", rows...)
	}
}

func (a *app) printCatalogue(c host.Catalogue) {
	switch {
	case c.Error != "":
		a.out.Printf("  %s gave no catalogue: %s\n", c.Authority, c.Error)
	case !c.Found:
		a.out.Printf("  %s does not know this site.\n", c.Authority)
	case c.Language != "":
		a.out.Printf("  %s knows this site (language: %s):\n", c.Authority, c.Language)
	default:
		a.out.Printf("  %s knows this site:\n", c.Authority)
	}
	var rows []term.Row
	for _, page := range c.Pages {
		rows = append(rows, term.Row{treatmentWords(page.Treatment), page.Type, page.URL, term.Dim.Of("(" + page.Code + ")")})
	}
	a.out.Table("    ", rows...)
}

func treatmentWords(treatment string) term.Styled {
	if treatment == "flag" {
		return term.Yellow.Of("block, then ask")
	}
	return styleOf(treatment).Of(treatment)
}
