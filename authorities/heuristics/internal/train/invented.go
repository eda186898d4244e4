package main

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/belay/belay/internal/urldata"
)

// The functions in this file make honest URLs of the kinds that the data lacks,
// out of those that it has.

// withPathsOf gives each host the path and query of one of the pages. The two
// are in the same fold, so that no fold is validated on a path that it learnt.
func withPathsOf(pages, hosts []urldata.Row, random *rand.Rand) []urldata.Row {
	var rows []urldata.Row
	for _, r := range hosts {
		page := pages[random.IntN(len(pages))]
		if foldOf(page.Site) == foldOf(r.Site) {
			r.Path, r.Query = page.Path, page.Query
			rows = append(rows, r)
		}
	}
	return rows
}

// honestPlatforms is where projects keep their documentation and demos.
var honestPlatforms = []string{
	"vercel.app", "vercel.app", "vercel.app", "pages.dev", "pages.dev", "netlify.app", "netlify.app", "github.io", "gitbook.io",
	"web.app", "workers.dev", "herokuapp.com", "onrender.com", "fly.dev", "azurewebsites.net", "readthedocs.io",
	"s3.amazonaws.com", "cloudfront.net",
}

var cheapSuffixes = []string{
	"xyz", "xyz", "top", "cc", "shop", "site", "online", "info", "cn", "ru", "com.br", "com.au", "in", "live", "link",
	"pro", "cloud", "life", "wiki", "store", "club", "my.id", "work", "fun", "world",
}

var purposes = []string{"-docs", "-docs", "-demo", "-example", "-blog", "-playground", "-data", "-portfolio", "-starter"}

// moved puts one page of each honest site under one of the suffixes. A
// repository on GitHub gives its name to a site, as projects do.
func moved(benign []urldata.Row, suffixes []string, random *rand.Rand) []urldata.Row {
	var rows []urldata.Row
	seen := map[string]bool{}
	for _, r := range benign {
		name, _, _ := strings.Cut(r.Site, ".")
		if segments := strings.Split(r.Path, "/"); r.Host == "github.com" && len(segments) > 2 {
			name, r = strings.ToLower(strings.NewReplacer(".", "-", "_", "-").Replace(segments[2])), r.Home()
		}
		if name == "" || seen[name] {
			continue
		}
		seen[name] = true
		if random.IntN(2) == 0 {
			r = r.Home()
		}
		if random.IntN(4) == 0 {
			name += pick(purposes, random)
		}
		r.Site = name + "." + pick(suffixes, random)
		r.Host, r.UnicodeHost = r.Site, ""
		rows = append(rows, r)
	}
	return rows
}

// sections cuts paths down to their first segment. The data's honest pages are
// mostly articles, and a short path would otherwise look like phishing.
func sections(benign []urldata.Row) []urldata.Row {
	var rows []urldata.Row
	seen := map[string]bool{}
	for _, r := range benign {
		first, rest, _ := strings.Cut(r.Path[1:], "/")
		if rest != "" && !seen[r.Host+first] {
			seen[r.Host+first] = true
			r.Path, r.Query = "/"+first, ""
			rows = append(rows, r)
		}
	}
	return rows
}

func pick(choices []string, random *rand.Rand) string { return choices[random.IntN(len(choices))] }

// stockPages are the logins that come with a company's software, as a subdomain and a path.
var stockPages = []string{
	"/wp-admin/", "/wp-login.php", "/administrator/", "mail/owa/auth/logon.aspx", "mail/", "webmail/", "webmail/roundcube/",
	"login/", "login/oauth2/authorize", "auth/realms/main/protocol/openid-connect/auth", "sso/adfs/ls/", "sso/cas/login",
	"idp/idp/profile/SAML2/Redirect/SSO", "secure/login", "account/signin", "accounts/login", "myaccount/login.aspx",
	"billing/clientarea.php", "support/hc/en-us", "portal/Account/Login", "app/auth/login", "vpn/remote/login",
	"api/v1/items", "api/v2/users/me", "api/graphql", "status/api/v2/status.json",
}

// withStockPages gives each site one of the stock pages.
func withStockPages(homes []urldata.Row, random *rand.Rand) []urldata.Row {
	var rows []urldata.Row
	for _, r := range homes {
		if r.IsTenant() {
			continue
		}
		subdomain, path, _ := strings.Cut(pick(stockPages, random), "/")
		r.Host, r.Path = strings.TrimPrefix(subdomain+"."+r.Site, "."), "/"+path
		rows = append(rows, r)
	}
	return rows
}

var (
	fileHosts   = []string{"", "", "cdn.", "static.", "assets.", "images.", "files.", "media.", "download.", "data."}
	fileFolders = []string{"", "/assets", "/img", "/images", "/files", "/static", "/uploads", "/wp-content/uploads/2024/05", "/data", "/dist"}
	fileEndings = []string{".png", ".jpg", ".svg", ".webp", ".pdf", ".json", ".csv", ".css", ".js", ".txt", ".xml", ".tar.gz", ".mp4"}
	buckets     = []string{
		"s3.amazonaws.com", "s3.us-west-2.amazonaws.com", "blob.core.windows.net", "nyc3.digitaloceanspaces.com",
		"fra1.cdn.digitaloceanspaces.com", "cloudfront.net", "supabase.co", "b-cdn.net",
	}
)

// withFiles gives each site a file, on its own host or in a bucket. The data has
// no images or scripts, so their hashed names would look like phishing.
func withFiles(homes []urldata.Row, random *rand.Rand) []urldata.Row {
	var rows []urldata.Row
	for _, r := range homes {
		name, _, _ := strings.Cut(r.Site, ".")
		host := pick(fileHosts, random) + r.Site
		if random.IntN(8) == 0 {
			host = name + "." + pick(buckets, random)
		}
		id := fmt.Sprintf("%016x%016x", random.Uint64(), random.Uint64())
		token := base64.RawURLEncoding.EncodeToString([]byte(id[:9]))
		file := pick([]string{id, id[:8] + "/" + id[8:], "logo", "report-" + id[:6], name, token}, random)
		rows = appendURL(rows, host+pick(fileFolders, random)+"/"+file+pick(fileEndings, random))
	}
	return rows
}

// workspaces are a company's own pages on a platform that phishing also uses.
var workspaces = []string{
	"sharepoint.com/sites/team", "sharepoint.com/sites/Finance/SitePages/Home.aspx", "odoo.com/shop", "teachable.com/courses",
}

// withWorkspaces gives each site one of them.
func withWorkspaces(homes []urldata.Row, random *rand.Rand) []urldata.Row {
	var rows []urldata.Row
	for _, r := range homes {
		name, _, _ := strings.Cut(r.Site, ".")
		rows = appendURL(rows, name+"."+pick(workspaces, random))
	}
	return rows
}

// appendURL leaves out an address that does not parse.
func appendURL(rows []urldata.Row, address string) []urldata.Row {
	if target, err := urldata.Target("https://" + address); err == nil {
		return append(rows, urldata.Row{Target: target})
	}
	return rows
}

// namesakes are brands that are also words and places.
var namesakes = []string{"apple", "orange", "chase", "office", "visa", "steam", "booking", "meta", "zoom", "phantom", "gemini", "ledger"}

// withNamesakes joins such a word to each site's name, as in apple-valley-dental.
func withNamesakes(homes []urldata.Row, random *rand.Rand) []urldata.Row {
	var rows []urldata.Row
	for _, r := range homes {
		if !r.IsTenant() {
			r.Site = pick(namesakes, random) + "-" + r.Site
			r.Host, r.UnicodeHost = r.Site, ""
			rows = append(rows, r)
		}
	}
	return rows
}
