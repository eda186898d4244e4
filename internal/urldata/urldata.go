// Package urldata reads the evaluation data of the offline authorities, and
// splits it into what they may learn from and what they are measured on.
//
// The URLs are only ever text. Some are live phishing pages: never open one.
package urldata

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/belay/belay/sdk/abi"
)

// Dir is where the data lies, from the root of the repository.
const Dir = "../shared/data"

// A Row is one URL of the data.
type Row struct {
	abi.Target
	Source string
	Date   string // phishing only
	Type   string // page types only
}

// Data is every row whose URL a browser accepts.
type Data struct {
	Phishing, Benign, Pages []Row
	// TopSites holds the home pages of popular hosts.
	TopSites []Row
}

// Load reads the files in dir.
func Load(dir string) (*Data, error) {
	var d Data
	files := []struct {
		name string
		rows *[]Row
	}{
		{"phishing.tsv", &d.Phishing}, {"benign.tsv", &d.Benign}, {"page-types.tsv", &d.Pages}, {"top-sites.txt", &d.TopSites},
	}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(dir, file.name))
		if err != nil {
			return nil, fmt.Errorf("reading the evaluation data: %w", err)
		}
		*file.rows = parseRows(string(text))
	}
	return &d, nil
}

// placeholders removes the address that stands in for people's own, in each
// of its encodings. It marks phishing in these files and nowhere else.
var placeholders = []string{
	"user@example.com", "", "user%40example.com", "",
	"dXNlckBleGFtcGxlLmNvbQ", "", "75736572406578616d706c652e636f6d", "",
}

// parseRows reads a table with a header, or else a list of hosts.
func parseRows(text string) []Row {
	lines := strings.Split(strings.TrimSpace(strings.NewReplacer(placeholders...).Replace(text)), "\n")
	header, prefix := []string{"url"}, "https://"
	if strings.HasPrefix(lines[0], "url\t") {
		header, prefix, lines = strings.Split(lines[0], "\t"), "", lines[1:]
	}
	var rows []Row
	cells := map[string]string{}
	for _, line := range lines {
		for i, cell := range strings.SplitN(line, "\t", len(header)) {
			cells[header[i]] = cell
		}
		if target, err := Target(prefix + cells["url"]); err == nil {
			rows = append(rows, Row{target, cells["source"], cells["date"], cells["type"]})
		}
	}
	return rows
}

// Target returns what the host shows an offline authority for a GET of raw.
func Target(raw string) (abi.Target, error) {
	u, err := url.Parse(raw)
	if err != nil {
		return abi.Target{}, err
	}
	t := abi.Target{
		URL: u.Href(false), Scheme: u.Scheme(), Userinfo: u.Username(), Port: u.Port(),
		Host: strings.Trim(strings.TrimSuffix(u.Hostname(), "."), "[]"),
		Path: strings.ReplaceAll(u.Pathname(), "^", "%5E"), Query: u.Query(), Fragment: u.Fragment(),
		Method: "GET", Action: "fetch",
	}
	if u.Password() != "" {
		t.Userinfo += ":" + u.Password()
	}
	if host, err := idna.Punycode.ToUnicode(t.Host); err == nil && host != t.Host {
		t.UnicodeHost = host
	}
	t.Site = siteOf(t.Host)
	return t, nil
}

func siteOf(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

// Home returns the home page of r's host.
func (r Row) Home() Row {
	r.Path, r.Query, r.Fragment, r.Userinfo, r.Port = "/", "", "", "", ""
	r.URL = r.Scheme + "://" + r.Host + "/"
	return r
}

// IsTenant reports whether r is on a platform that the Public Suffix List names.
func (r Row) IsTenant() bool {
	suffix, icann := publicsuffix.PublicSuffix(r.Host)
	return !icann && strings.Contains(suffix, ".")
}

// IsAccountPage reports whether r is a real login, signup or account page.
func (r Row) IsAccountPage() bool {
	switch r.Type {
	case "login", "signup", "password_reset", "password_change", "account_delete", "account":
		return true
	}
	return false
}

// Homes returns the home page of each host among the rows.
func Homes(rows []Row) []Row {
	var homes []Row
	seen := map[string]bool{}
	for _, r := range rows {
		if !seen[r.Host] {
			seen[r.Host] = true
			homes = append(homes, r.Home())
		}
	}
	return homes
}
