package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/belay/belay/authorities"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/internal/urldata"
	"github.com/belay/belay/plugins"
	"github.com/belay/belay/sdk/abi"
)

// A measure is the share of some rows that a module flags.
type measure struct {
	name string
	rows []urldata.Row
	// The bounds that the tests hold it to, in percent, at the default settings. Zero means none.
	atMost, atLeast float64
}

func heuristicsMeasures(data *urldata.Data) []measure {
	_, test := data.Split()
	accounts, _ := urldata.Partition(test.Pages, urldata.Row.IsAccountPage)
	homes := urldata.Homes(slices.Concat(test.Benign, test.Pages))
	tenants, _ := urldata.Partition(test.Benign, urldata.Row.IsTenant)
	hosted, elsewhere := urldata.Partition(test.Phishing, urldata.Row.IsTenant)
	return []measure{
		{name: "Ordinary URLs", rows: test.Benign, atMost: 0.4},
		{name: "… of them, on shared hosting", rows: tenants},
		{name: "Login, signup and account pages", rows: accounts, atMost: 1.5},
		{name: "Home pages", rows: homes, atMost: 1.5},
		{name: "Phishing", rows: test.Phishing, atLeast: 75},
		{name: "… of them, on shared hosting", rows: hosted},
		{name: "… of them, elsewhere", rows: elsewhere},
	}
}

func pagetypeMeasures(data *urldata.Data) []measure {
	_, unseen := urldata.Partition(data.Pages, urldata.Row.Studied)
	_, unseenBenign := urldata.Partition(data.Benign, urldata.Row.Studied)
	core := []string{"login", "signup", "password_reset", "checkout"}
	measures := []measure{{name: "Login, signup, password reset and checkout", rows: ofTypes(unseen, core), atLeast: 85}}
	byModel, byPeople := urldata.Partition(unseen, func(r urldata.Row) bool { return strings.HasSuffix(r.Source, ":model-labelled") })
	for _, family := range []struct {
		name  string
		types []string
	}{
		{"… of them", core},
		{"Account pages", []string{"account", "password_change", "account_delete"}},
		{"Carts", []string{"cart"}},
		{"Pages that are only read", []string{"other"}},
	} {
		measures = append(measures,
			measure{name: family.name + ", labelled by people", rows: ofTypes(byPeople, family.types)},
			measure{name: family.name + ", model-labelled", rows: ofTypes(byModel, family.types)})
	}
	measures = slices.DeleteFunc(measures, func(m measure) bool { return len(m.rows) == 0 })
	return append(measures,
		measure{name: "Ordinary URLs", rows: unseenBenign},
		measure{name: "Ordinary URLs, both halves", rows: data.Benign, atMost: 0.5})
}

func ofTypes(rows []urldata.Row, types []string) []urldata.Row {
	rows, _ = urldata.Partition(rows, func(r urldata.Row) bool { return slices.Contains(types, r.Type) })
	return rows
}

func load(name string) *plugins.Module {
	digest, _ := authorities.Digest(name)
	read := func() ([]byte, error) { return authorities.Read(name) }
	return plugins.New(plugins.Source{Name: name, Digest: digest, Read: read}, plugins.Options{})
}

// flagged returns the percentage of the rows that get any verdict but safe.
func flagged(module *plugins.Module, settings abi.JSON, rows []urldata.Row) (float64, error) {
	count := 0
	for _, r := range rows {
		u, err := weburl.Parse(r.URL)
		if err != nil {
			count++ // the host blocks it
			continue
		}
		m := abi.Message{ABI: abi.Version, Op: abi.OpCheck, Settings: settings, Target: u.Target(weburl.Whole, "GET", "fetch")}
		reply, err := module.Ask(context.Background(), m, nil)
		if err != nil {
			return 0, fmt.Errorf("checking a URL on %s: %w", r.Host, err)
		}
		if reply.Result.Verdict != abi.Safe {
			count++
		}
	}
	return 100 * float64(count) / float64(len(rows)), nil
}
