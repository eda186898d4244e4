package weburl

import (
	"slices"
	"strings"
)

// A long random segment is as often the name of a document as it is a secret, and
// a document is what an authority has to judge. So a segment is masked only if it
// is a known kind of key, or if the rest of the URL says what it is for.

const lowerCase = "abcdefghijklmnopqrstuvwxyz"

// A hint is how plainly a URL says that it holds a secret.
type hint int

const (
	noHint     hint = iota
	weakHint        // feed, login: a long token is one
	strongHint      // reset, invite, webhook: a short one is too
)

// maskPath masks the path of a URL on host, which may be unknown.
func maskPath(host, path string, depth int) string {
	if isPlainWords(path) {
		return path
	}
	// Readers, archives and proxies carry another URL in their path.
	if before, _, ok := strings.Cut(path, "://"); ok {
		start := strings.LastIndexByte(before, '/') + 1
		if depth >= maxNesting {
			return redacted
		}
		return maskPath(host, path[:start], depth) + maskURL(path[start:], depth+1)
	}
	context := pathContext{hint: hintOfHost(host), files: isRepository(host, path), depth: depth}
	if host == "t.me" && strings.HasPrefix(path, "/+") { // an invitation
		context.hint = strongHint
	}
	if last := strings.TrimSuffix(path, "/"); endsLikeALink(last[strings.LastIndexByte(last, '/')+1:]) {
		context.hint = max(context.hint, weakHint)
	}
	return replaceEach(path, '/', func(segment string) string {
		name, parameters, hasParameters := strings.Cut(segment, ";")
		masked := context.mask(name)
		if hasParameters {
			return masked + ";" + replaceEach(parameters, ';', maskNamed) // as in ;jsessionid=
		}
		return masked
	})
}

// isPlainWords reports whether text has only short words in small letters, as
// most paths and values do. To pass those by makes BenchmarkMasked about three times as quick.
func isPlainWords(text string) bool {
	run := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '/' || c == '-' || c == '_' || c == '.':
			run = 0
		case !isLower(c) || run == 15:
			return false
		default:
			run++
		}
	}
	return true
}

// maskQuery masks the query of a URL with this path. On a page that resets a
// password or accepts an invitation, a token is one whatever its name.
func maskQuery(path, query string, depth int) string {
	masked := maskPairs(query, depth)
	if masked == "" || !takesToken(path) {
		return masked
	}
	return replaceEach(masked, '&', func(pair string) string {
		name, value, _ := strings.Cut(pair, "=")
		if plain := Unescape(value); strings.HasPrefix(name, "utm_") || strings.ContainsAny(plain, ": ") || strings.HasPrefix(plain, "/") || !isToken(plain) {
			return pair
		}
		return name + "=" + redacted
	})
}

// takesToken looks at the last two segments, for /reset/step2.
func takesToken(path string) bool {
	path = strings.TrimSuffix(path, "/")
	for range 2 {
		slash := strings.LastIndexByte(path, '/')
		if stem, _ := cutExtension(path[slash+1:]); slash >= 0 && hintOfName(stem) == strongHint {
			return true
		}
		path = path[:max(slash, 0)]
	}
	return false
}

// A pathContext is what the segments so far say about the next.
type pathContext struct {
	hint hint
	// afterVersion is set behind /v3/, where an API names a resource or takes its key.
	afterVersion bool
	// afterCheck is set behind /verify/, where even a number is a secret.
	afterCheck bool
	// files is set in a repository, where names are those of files and revisions.
	files bool
	// depth counts the URLs that this one is within.
	depth int
}

func (c *pathContext) mask(segment string) string {
	if segment == "" {
		return ""
	}
	plain := Unescape(segment)
	stem, extension := cutExtension(plain)
	secret := holdsCredential(plain) || holdsNamedSecret(plain) || !c.files && !isAsset(extension) && c.takesForToken(stem) ||
		plain != segment && strings.Contains(plain, "/") && (c.depth >= maxNesting || maskURL(plain, c.depth+1) != plain)
	c.advance(stem)
	switch {
	case secret && strings.HasSuffix(segment, extension) && !isCredential(plain):
		return redacted + extension
	case secret:
		return redacted
	case strings.Contains(segment, "="):
		return replaceEach(segment, '&', maskNamed)
	}
	return segment
}

func (c *pathContext) takesForToken(stem string) bool {
	if len(stem) < minShortToken {
		return false
	}
	if c.afterCheck && strings.Trim(stem, "0123456789") == "" {
		return true
	}
	h := c.hint
	if label, rest, ok := strings.Cut(stem, "-"); ok && slices.Contains([]string{"private", "token", "secret", "key"}, label) {
		h, stem = max(h, weakHint), rest
	}
	if c.afterVersion && !isUUID(stem) {
		h = max(h, weakHint)
	}
	if h == noHint || h == weakHint && len(stem) < minCredential {
		return false
	}
	return isToken(stem) && !isSlug(stem) && !isChainAddress(stem)
}

// isChainAddress knows the public address of a coin or a contract.
func isChainAddress(name string) bool { return len(name) == 42 && strings.HasPrefix(name, "0x") }

// isSlug reports whether a name begins as a title does, whatever id follows.
func isSlug(name string) bool {
	letters := 0
	for word := range strings.SplitSeq(name, "-") {
		if word == "" || !isLetter(word[0]) || strings.Trim(word[1:], lowerCase) != "" || !isWord(word) {
			break
		}
		letters += len(word)
	}
	return letters >= 7
}

func (c *pathContext) advance(stem string) {
	c.afterCheck = slices.Contains([]string{"reset", "verify", "otp", "magic", "recover"}, stem)
	c.afterVersion = len(stem) == 2 && stem[0] == 'v' && isDigit(stem[1])
	switch stem {
	case "commit", "commits", "blob", "tree", "raw", "compare", "archive", "ipfs", "ipns", "trees", "blobs", "package", "packages":
		c.files = true
	}
	c.hint = max(c.hint, hintOfName(stem))
}

// hintOfName reads a name of up to three words. A longer one is an article's, and
// one with a word of another kind, such as password-book, says less.
func hintOfName(name string) (h hint) {
	if len(name) > 32 {
		return noHint
	}
	most := strongHint
	for words := 0; ; words++ {
		var word string
		if name, word = cutLastWord(name); word == "" {
			return min(h, most)
		} else if words == 3 {
			return noHint
		}
		word = strings.ToLower(word)
		if h = max(h, hintOfWord(word)); hintOfWord(word) == noHint && !goesWithHints(word) {
			most = weakHint
		}
	}
}

func goesWithHints(word string) bool {
	switch word {
	case "link", "links", "url", "code", "email", "mail", "user", "account", "team", "org", "member", "api", "web",
		"set", "new", "change", "update", "my", "your", "shared", "incoming", "build", "deploy", "in", "one", "time":
		return true
	}
	return false
}

func hintOfWord(word string) hint {
	switch word {
	case "reset", "resets", "resetpassword", "passwordreset", "forgot", "forgotpassword", "recover", "recovery", "password", "passwords",
		"invite", "invites", "invitation", "invitations", "joinchat", "magic", "magiclink", "passwordless", "autologin", "otp",
		"verify", "verifyemail", "confirm", "activate", "activation", "unsubscribe",
		"webhook", "webhooks", "webhookb", "incomingwebhook", "hook", "hooks", "token", "apikey", "secret",
		"passwort", "einladung", "aktivieren", "restablecer", "recuperar", "convite", "senha", "reinitialiser", "reinitialisation":
		return strongHint
	case "login", "signin", "sign", "logon", "auth", "authenticate", "sso", "session", "join", "accept", "claim", "unlock",
		"verification", "confirmation", "onboarding", "tokens", "key", "keys", "secrets", "access", "private",
		"feed", "feeds", "rss", "atom", "ical", "ics", "calendar", "calendars", "webcal",
		"trigger", "triggers", "ping", "heartbeat", "push", "ingest", "collector", "mcp", "integration", "integrations":
		return weakHint
	}
	return noHint
}

// endsLikeALink reports a last segment that says what the ones before it were.
func endsLikeALink(last string) bool {
	stem, extension := cutExtension(last)
	switch extension {
	case ".ics", ".rss", ".atom":
		return true
	}
	switch stem {
	case "feed", "rss", "atom", "podcast", "accept", "confirm", "verify", "activate", "reset", "unsubscribe", "sse":
		return true
	}
	return false
}

func hintOfHost(host string) hint {
	switch host {
	case "discord.gg", "chat.whatsapp.com", "hc-ping.com", "api.day.app", "sctapi.ftqq.com":
		return strongHint
	}
	h := noHint
	for labels := host; strings.Contains(labels, "."); {
		var label string
		switch label, labels, _ = strings.Cut(labels, "."); label {
		case "hook", "hooks", "webhook", "webhooks", "invite":
			return strongHint
		case "feed", "feeds", "rss", "ical", "calendar", "private", "rpc", "mainnet", "quiknode", "mcp":
			h = weakHint
		}
	}
	return h
}

// isRepository reports whether a path on a forge begins with names that its users chose.
func isRepository(host, path string) bool {
	forge := func(site string) bool { return strings.HasSuffix("."+host, "."+site) }
	if !slices.ContainsFunc([]string{"github.com", "githubusercontent.com", "gitlab.com", "codeberg.org", "bitbucket.org", "huggingface.co"}, forge) {
		return false
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return !strings.Contains(first, "_") && !slices.Contains([]string{"-", "user", "users", "account", "sessions", "auth", "organizations"}, first)
}

// cutExtension takes one of two to four small letters, with its dot.
func cutExtension(name string) (stem, extension string) {
	dot := strings.LastIndexByte(name, '.')
	if n := len(name) - dot - 1; dot <= 0 || n < 2 || n > 4 || strings.Trim(name[dot+1:], lowerCase) != "" {
		return name, ""
	}
	return name[:dot], name[dot:]
}

// isAsset knows the files that builds name by their hash.
func isAsset(extension string) bool {
	return slices.Contains([]string{".js", ".css", ".map", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".woff"}, extension)
}
