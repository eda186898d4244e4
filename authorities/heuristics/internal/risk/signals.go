package risk

// A Signal is one named kind of evidence.
type Signal struct {
	Name string
	// Says puts the signal into words, for when it speaks against a URL.
	Says string
	// Floor is the least that the signal weighs. It limits what a site gains
	// by dressing its URL in harmless words.
	Floor float64
	// Decides, if set, is a score that a URL with this signal always reaches.
	// Such signals are rules: the data has too few of them to learn from.
	Decides float64
}

// The scores that rules bring about.
const (
	doubtful = 2
	damning  = 6
)

// The signals that weigh text, and so can speak for a URL or against it.
var (
	baseline      = &Signal{Name: "baseline", Floor: -20}
	siteName      = &Signal{Name: "site_name", Says: "the site's name reads like those of phishing sites", Floor: -2.5}
	nameShape     = &Signal{Name: "random_name", Says: "the site's name looks random or throwaway", Floor: -2.5}
	subdomainText = &Signal{Name: "subdomain", Says: "the subdomain reads like those of phishing sites", Floor: -1}
	pathText      = &Signal{Name: "path", Says: "the path reads like those of phishing pages", Floor: -2.5}
	queryText     = &Signal{Name: "query", Says: "the query reads like those of phishing pages", Floor: -0.5}
	suffixRecord  = &Signal{Name: "suffix", Says: "the domain's ending is common in phishing", Floor: -5}
	sharedHosting = &Signal{Name: "shared_hosting", Says: "anyone can publish on this platform", Floor: -5}
	popularSite   = &Signal{Name: "popular_site", Floor: -8}
)

// The signals that only ever speak against a URL.
var (
	brandInName      = &Signal{Name: "brand_in_name", Says: "the name uses a brand that the site is not known to own"}
	brandInSubdomain = &Signal{Name: "brand_in_subdomain", Says: "the subdomain names another site's brand"}
	brandInPath      = &Signal{Name: "brand_in_path", Says: "the path names another site's brand"}
	lureWord         = &Signal{Name: "lure_word", Says: "the host uses a word that phishing favours"}
	shortener        = &Signal{Name: "shortener", Says: "a link shortener hides the destination"}
	ipHost           = &Signal{Name: "ip_host", Says: "the host is a bare IP address", Decides: doubtful}
	unusualPort      = &Signal{Name: "unusual_port", Says: "the port is unusual"}
	hiddenURL        = &Signal{Name: "hidden_url", Says: "the URL carries a second, suspicious one"}

	executable      = &Signal{Name: "executable", Says: "it downloads a program from a little-known site", Floor: 3}
	disguisedFile   = &Signal{Name: "disguised_file", Says: "a program is named like a document", Decides: damning}
	credentials     = &Signal{Name: "credentials", Says: "the URL has a user name before the host", Floor: 1}
	userinfoTrick   = &Signal{Name: "userinfo", Says: "the text before @ poses as the host", Decides: damning}
	lookalike       = &Signal{Name: "lookalike", Says: "the host imitates a brand with characters that look alike", Decides: damning}
	misspelling     = &Signal{Name: "misspelt_brand", Says: "the name is one slip away from a brand", Decides: doubtful}
	brandBait       = &Signal{Name: "brand_bait", Says: "the URL joins a brand to a word that phishing favours", Decides: doubtful}
	borrowedHost    = &Signal{Name: "borrowed_domain", Says: "the host begins with another site's domain", Decides: damning}
	borrowedPopular = &Signal{Name: "borrowed_domain", Says: "the host begins with another site's domain", Decides: doubtful}
	mixedScripts    = &Signal{Name: "mixed_scripts", Says: "the host mixes alphabets whose letters look alike", Decides: damning}
	homograph       = &Signal{Name: "homograph", Says: "the host only looks like another: its letters differ", Decides: damning}
)
