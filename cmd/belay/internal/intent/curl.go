package intent

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/belay/belay/cmd/belay/internal/shell"
	"github.com/belay/belay/host"
)

// The flags of curl that take a value, which would otherwise pass for a URL.
const (
	curlShort = "AbcCdDeEFHKmoPQrtTuUwxXyYz"
	curlLong  = `abstract-unix-socket alt-svc aws-sigv4 cacert capath cert cert-type ciphers config connect-timeout connect-to
		continue-at cookie cookie-jar create-file-mode crlfile curves data data-ascii data-binary data-raw
		data-urlencode delegation dns-interface dns-ipv4-addr dns-ipv6-addr dns-servers doh-url dump-header ech engine
		etag-compare etag-save expect100-timeout form form-string ftp-account ftp-alternative-to-user ftp-method
		ftp-port ftp-ssl-ccc-mode happy-eyeballs-timeout-ms header help hostpubmd5 hostpubsha256 hsts interface ip-tos
		json keepalive-cnt keepalive-time key key-type krb libcurl limit-rate local-port login-options mail-auth
		mail-from mail-rcpt max-filesize max-redirs max-time netrc-file noproxy oauth2-bearer output output-dir
		parallel-max parallel-max-host pass pinnedpubkey preproxy proto proto-default proto-redir proxy proxy-cacert
		proxy-capath proxy-cert proxy-cert-type proxy-ciphers proxy-crlfile proxy-header proxy-key proxy-key-type
		proxy-pass proxy-pinnedpubkey proxy-service-name proxy-tls13-ciphers proxy-tlsauthtype proxy-tlspassword
		proxy-tlsuser proxy-user proxy1.0 pubkey quote random-file range rate referer request request-target resolve
		retry retry-delay retry-max-time sasl-authzid service-name socks4 socks4a socks5 socks5-hostname speed-limit
		speed-time stderr telnet-option tftp-blksize time-cond tls-max tls13-ciphers tlsauthtype tlspassword tlsuser
		trace trace-ascii trace-config unix-socket upload-file url url-query user user-agent variable write-out`
)

func longFlags(names string) []string {
	flags := strings.Fields(names)
	for i := range flags {
		flags[i] = "--" + flags[i]
	}
	return flags
}

const urlsInFile = "it reads its URLs from a file"

func (r *reader) curl(args []string) {
	start := 0
	for i, arg := range args {
		if arg == "--next" || arg == "-:" {
			r.curlRequests(args[start:i])
			start = i + 1
		}
	}
	r.curlRequests(args[start:])
}

// curlRequests reads URLs that share their flags.
func (r *reader) curlRequests(args []string) {
	if len(args) == 0 {
		return
	}
	flags, urls := shell.Split(args, curlShort, longFlags(curlLong)...)
	if flags.Has("--unix-socket", "--abstract-unix-socket") {
		return
	}
	if flags.Has("-K", "--config") {
		r.Unclear = urlsInFile
	}
	if flags.Has("--expand-url") {
		r.Unclear = hostUnknown
		return
	}
	r.curlDetours(flags)
	output, saves := flags.Value("-o", "--output")
	t := transfer{
		method:      curlMethod(flags),
		saves:       saves && isFile(output) || flags.Has("-O", "--remote-name", "--remote-name-all"),
		credentials: flags.Has("-u", "--user", "--oauth2-bearer") || authorizes(flags.Values("-H", "--header")),
	}
	query, literal := curlQuery(flags), flags.Has("-g", "--globoff")
	for _, arg := range append(urls, flags.Values("--url")...) {
		switch {
		case strings.HasPrefix(arg, "@"):
			r.Unclear = urlsInFile
		case literal:
			r.transfer(withQuery(arg, query), t)
		default:
			for _, one := range curlGlob(arg) {
				r.transfer(withQuery(one, query), t)
			}
		}
	}
}

func curlData(flags shell.Flags) []string {
	return flags.Values("-d", "--data", "--data-ascii", "--data-binary", "--data-raw", "--data-urlencode", "--json")
}

func curlMethod(flags shell.Flags) string {
	method, _ := flags.Value("-X", "--request")
	switch {
	case method != "":
		return method
	case flags.Has("-I", "--head"):
		return "HEAD"
	case flags.Has("-T", "--upload-file"):
		return "PUT"
	case len(curlData(flags)) > 0 && !flags.Has("-G", "--get"), flags.Has("-F", "--form", "--form-string"):
		return "POST"
	default:
		return "GET"
	}
}

// curlQuery returns the data that curl would put in the URL.
func curlQuery(flags shell.Flags) string {
	query := flags.Values("--url-query")
	if flags.Has("-G", "--get") {
		query = append(query, curlData(flags)...)
	}
	return strings.Join(query, "&")
}

func withQuery(address, query string) string {
	if query == "" {
		return address
	}
	address, _, _ = strings.Cut(address, "#")
	if strings.Contains(address, "?") {
		return address + "&" + query
	}
	return address + "?" + query
}

// curlDetours checks the machines that curl is told to connect to in place of
// the URL's host.
func (r *reader) curlDetours(flags shell.Flags) {
	for _, proxy := range flags.Values("-x", "--proxy", "--proxy1.0", "--preproxy", "--socks4", "--socks4a", "--socks5", "--socks5-hostname") {
		_, address, _ := strings.Cut(proxy, "://")
		r.visitArgument(cmp.Or(address, proxy), "GET", host.Fetch)
	}
	for _, rule := range flags.Values("--resolve") { // HOST:PORT:ADDRESS,…
		if parts := strings.SplitN(rule, ":", 3); len(parts) == 3 {
			for address := range strings.SplitSeq(parts[2], ",") {
				r.visitArgument(address+":"+parts[1], "GET", host.Fetch)
			}
		} else if strings.Contains(rule, shell.Unknown) {
			r.Unclear = hostUnknown
		}
	}
	for _, rule := range flags.Values("--connect-to") { // HOST:PORT:OTHER:PORT
		parts := strings.SplitN(rule, ":", 3)
		if other := parts[len(parts)-1]; !strings.HasPrefix(other, ":") {
			r.visitArgument(other, "GET", host.Fetch)
		}
	}
}

var (
	curlSet   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]*\}`) })
	curlRange = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\w+-\w+(:\d+)?\]`) })
)

// curlGlob spells out curl's own {a,b}, and takes its [1-9] as unknown.
func curlGlob(pattern string) []string {
	all := []string{curlRange().ReplaceAllString(pattern, shell.Unknown)}
	for _, set := range curlSet().FindAllString(all[0], maxVisits) {
		members := strings.Split(set[1:len(set)-1], ",")
		if len(all)*len(members) > maxVisits {
			members = []string{shell.Unknown}
		}
		var next []string
		for _, address := range all {
			for _, member := range members {
				next = append(next, strings.Replace(address, set, member, 1))
			}
		}
		all = next
	}
	return all
}
