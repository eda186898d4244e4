package weburl

import "strings"

// A nameKind is what a parameter's name says about its value.
type nameKind int

const (
	plainName    nameKind = iota
	secretName            // token, password
	doubtfulName          // code=US is not a secret, but code=493021 is
	publicName            // id, commit: random by nature, and what tells one page from another
)

// kindOf goes by the last word of a name, so that X-Amz-Signature, authToken
// and user[password] all count, while author and token_type do not.
func kindOf(name string) nameKind {
	before, last := cutLastWord(Unescape(name))
	switch last = strings.ToLower(last); last {
	case "auth", "authorization", "bearer", "jwt", "otp", "totp", "pass", "passcode", "passphrase", "pw", "pwd",
		"sig", "hmac", "assertion", "verifier", "samlresponse", "appid":
		return secretName
	case "key", "code", "state", "ticket", "nonce", "session", "sid", "pin", "invite", "csrf", "xsrf", "cookie",
		"invitation", "reset", "magic", "activation", "confirmation", "verification":
		return kindAfter(before, last, doubtfulName)
	case "id", "response":
		return kindAfter(before, last, publicName)
	case "ids", "uuid", "guid", "commit", "sha", "rev", "revision", "ref", "version", "v", "list", "checksum", "digest":
		return publicName
	}
	return kindOfCompound(last, plainName)
}

// kindAfter looks one word further back, for api_key and session_id.
func kindAfter(before, last string, otherwise nameKind) nameKind {
	_, word := cutLastWord(before)
	return kindOfCompound(strings.ToLower(word)+last, otherwise)
}

func kindOfCompound(word string, otherwise nameKind) nameKind {
	for _, ending := range [...]string{
		"token", "secret", "password", "passwd", "signature", "credential", "credentials",
		"apikey", "accesskey", "secretkey", "privatekey", "authkey", "appkey", "licensekey", "subscriptionkey",
		"sessionid", "sessid", "sessionkey", "authcode", "accesscode", "samlresponse",
	} {
		if len(word) >= len(ending) && word[len(word)-1] == ending[len(ending)-1] && strings.HasSuffix(word, ending) {
			return secretName
		}
	}
	return otherwise
}

// cutLastWord splits snake_case, kebab-case and camelCase alike.
func cutLastWord(name string) (before, last string) {
	end := len(name)
	for end > 0 && !isLetter(name[end-1]) {
		end--
	}
	start := end
	for start > 0 && isLower(name[start-1]) {
		start--
	}
	if start == end { // the word is in capitals
		for start > 0 && isUpper(name[start-1]) {
			start--
		}
	} else if start > 0 && isUpper(name[start-1]) {
		start--
	}
	return name[:start], name[start:end]
}

// isSecret judges a decoded value, given what its name says.
func isSecret(kind nameKind, value string) bool {
	switch {
	case kind == secretName:
		return value != ""
	case kind == doubtfulName && looksIssued(value):
		return true
	case len(value) < minCredential:
		return false
	}
	return holdsCredential(value) || kind != publicName && looksRandom(value)
}

// looksIssued tells a code that a machine handed out from a word or a small number.
func looksIssued(value string) bool {
	return len(value) >= 16 || len(value) >= 6 && strings.ContainsAny(value, "0123456789")
}

const (
	minShortToken = 6
	minCredential = 20
	minRandom     = 24
)

// holdsCredential finds a credential within other text, such as JSON or
// "Bearer …". It leaves links to maskURL, which keeps the rest of them.
func holdsCredential(value string) bool {
	if len(value) < minCredential || strings.HasPrefix(value, "/") || strings.HasPrefix(value, "http") {
		return false
	}
	if id, key, ok := strings.Cut(value, ":"); ok && isBotToken(strings.TrimPrefix(id, "bot"), key) {
		return true
	}
	if strings.Contains(value, "PRIVATE KEY") || strings.Contains(value, "PRIVATE+KEY") {
		return true
	}
	for word := range strings.FieldsFuncSeq(value, separatesWords) {
		if isCredential(word) {
			return true
		}
	}
	return false
}

// isBotToken knows Telegram's: the bot's number, a colon and its key.
func isBotToken(id, key string) bool {
	return len(id) >= 5 && strings.Trim(id, "0123456789") == "" && len(key) >= 30 && !strings.ContainsFunc(key, separatesWords)
}

func separatesWords(r rune) bool {
	return r > '~' || !isLetter(byte(r)) && !isDigit(byte(r)) && r != '_' && r != '-' && r != '.'
}

// isCredential knows JSON web tokens, and the prefixes that issuers put on
// their keys so that scanners can find them.
func isCredential(word string) bool {
	if len(word) < minCredential {
		return false
	}
	if strings.HasPrefix(word, "eyJ") {
		return strings.Count(word, ".") >= 2
	}
	if strings.HasPrefix(word, "AKIA") || strings.HasPrefix(word, "ASIA") {
		return len(word) == 20 && strings.ToUpper(word) == word && !strings.ContainsAny(word, "-_.")
	}
	for _, prefix := range [...]string{
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "pypi-", "hf_",
		"sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "kvx_", "shpat_", "dop_v1_",
		"xoxa-", "xoxb-", "xoxp-", "xoxs-", "xapp-", "AIza", "ya29.", "SG.",
	} {
		if word[0] == prefix[0] && strings.HasPrefix(word, prefix) {
			return longestRun(word[len(prefix):]) >= 16 // not sk-hynix-reports-record-profit
		}
	}
	return false
}

// longestRun returns the length of the longest stretch of letters and digits.
func longestRun(s string) int {
	longest, run := 0, 0
	for i := range len(s) {
		if run++; !isLetter(s[i]) && !isDigit(s[i]) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// looksRandom reports whether value is long hex or base64. Those switch between
// digits, capitals and small letters far more often than names and titles do.
func looksRandom(value string) bool {
	if len(value) < minRandom {
		return false
	}
	switches, digits := 0, 0
	previous := byte('-')
	for i := range len(value) {
		c := value[i]
		switch {
		case isDigit(c):
			digits++
			if isLetter(previous) {
				switches++
			}
		case isLetter(c):
			if isDigit(previous) || isUpper(c) && isLower(previous) {
				switches++
			}
		case strings.IndexByte("-_+/=.~", c) < 0:
			return false
		}
		previous = c
	}
	return digits > 0 && switches*5 >= len(value)
}
