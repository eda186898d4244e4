package hook

import (
	"context"
	"strings"

	"github.com/belay/belay/cmd/belay/internal/intent"
	"github.com/belay/belay/host"
)

func (s session) learnFromUser(ctx context.Context) error {
	if !strings.ContainsAny(s.text, ".:") || !s.Provenance() {
		return nil
	}
	return s.seen(ctx, host.Sighting{From: host.FromUser, Text: s.text})
}

func (s session) inherit(ctx context.Context) error {
	if s.run == "" || s.parent == "" || !s.Provenance() {
		return nil
	}
	g, err := s.guard()
	if err != nil {
		return err
	}
	return g.Inherit(host.WithAgent(ctx, s.Agent), s.run, s.parent)
}

// learnFromResult takes links from the web's tools alone. What a shell or a file
// gives back may be the model's own words.
func (s session) learnFromResult(ctx context.Context) error {
	tool := strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(s.call.Tool))
	named := func(part string) bool { return strings.Contains(tool, part) }
	args, _ := s.call.Input.(object)
	switch {
	case named("websearch"), named("tavilysearch"):
		// A search goes in the log whether or not provenance is on.
		return s.seen(ctx, host.Sighting{From: host.FromSearch, Text: s.searchResults(), Query: allText(args["query"])})
	case !named("fetch") && !named("browser") && !named("scrape"), !s.Provenance():
		return nil
	}
	visits := intent.Of(s.call, s.Files).Visits
	if len(visits) == 0 {
		return nil
	}
	if target := s.redirect(); target != "" {
		return s.seen(ctx, host.Sighting{From: host.FromSearch, Text: target, Query: "(a redirect)"})
	}
	return s.seen(ctx, host.Sighting{From: host.FromPage, Text: allText(s.result), Page: visits[0].URL, Query: allText(args["prompt"])})
}

func (s session) seen(ctx context.Context, sighting host.Sighting) error {
	if s.run == "" {
		return nil
	}
	g, err := s.guard()
	if err != nil {
		return err
	}
	sighting.Agent, sighting.Run = s.Agent, s.run
	sighting.Text = sighting.Text[:min(len(sighting.Text), host.MaxSighting)]
	_, err = g.Seen(ctx, sighting)
	return err
}

// searchResults leaves out the digest that a model wrote of the results, where
// the two can be told apart.
func (s session) searchResults() string {
	if links := urlFields(s.result); len(links) > 0 || s.call.Tool == "WebSearch" && s.harness == Claude {
		return strings.Join(links, "\n")
	}
	if s.call.Tool != "google_web_search" {
		return allText(s.result)
	}
	fields, _ := s.result.(object)
	parts := strings.Split(allText(fields["llmContent"]), "\n\nSources:\n")
	if len(parts) == 1 {
		return ""
	}
	return parts[len(parts)-1]
}

func urlFields(value any) (links []string) {
	switch v := value.(type) {
	case []any:
		for _, element := range v {
			links = append(links, urlFields(element)...)
		}
	case object:
		links = intent.Strings(v["url"])
		for _, field := range v {
			links = append(links, urlFields(field)...)
		}
	}
	return links
}

// redirect returns where a page sent Claude Code's WebFetch, which hands a
// redirect to another host back to the model.
func (s session) redirect() string {
	fields, _ := s.result.(object)
	if code, _ := fields["code"].(float64); s.call.Tool != "WebFetch" || code < 300 || code > 399 {
		return ""
	}
	_, rest, _ := strings.Cut(allText(fields["result"]), "\nRedirect URL: ")
	target, _, _ := strings.Cut(rest, "\n")
	return target
}

func allText(value any) string { return strings.Join(intent.Strings(value), "\n") }
