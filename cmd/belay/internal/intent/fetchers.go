package intent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/belay/belay/cmd/belay/internal/shell"
	"github.com/belay/belay/host"
)

// A transfer is what a program's flags say of its requests.
type transfer struct {
	method             string
	saves, credentials bool
}

// transfer notes a request under each action that a policy could restrict.
func (r *reader) transfer(arg string, t transfer) {
	if t.saves {
		r.visitArgument(arg, t.method, host.Download)
	}
	if t.credentials {
		r.visitArgument(arg, t.method, host.APIAuth)
	}
	if !t.saves && !t.credentials {
		r.visitArgument(arg, t.method, host.Fetch)
	}
}

func isFile(output string) bool {
	return !among(strings.ToLower(output), "- /dev/null /dev/stdout nul")
}

func authorizes(headers []string) bool {
	return slices.ContainsFunc(headers, func(header string) bool {
		name, _, _ := strings.Cut(strings.ToLower(header), ":")
		return among(name, "authorization x-api-key api-key private-token")
	})
}

// The flags of wget that take a value. In -nv, -nc and -np, the n takes a letter.
const (
	wgetShort = "aABDeiIlnoOPQRtTUwX"
	wgetLong  = `accept accept-regex append-output base bind-address body-data body-file ca-certificate ca-directory certificate
		certificate-type ciphers compression config connect-timeout crl-file cut-dirs default-page directory-prefix
		dns-timeout domains exclude-directories exclude-domains execute follow-tags ftp-password ftp-user header
		http-password http-user ignore-tags include-directories input-file level limit-rate load-cookies local-encoding
		max-redirect method output-document output-file password pinnedpubkey post-data post-file prefer-family
		private-key private-key-type progress proxy-password proxy-user quota read-timeout referer regex-type reject
		reject-regex rejected-log remote-encoding report-speed restrict-file-names retry-on-http-error save-cookies
		secure-protocol start-pos timeout tries use-askpass user user-agent wait waitretry warc-dedup warc-file
		warc-header warc-max-size warc-tempdir`
)

func (r *reader) wget(args []string) {
	flags, urls := shell.Split(args, wgetShort, longFlags(wgetLong)...)
	if flags.Has("-i", "--input-file") {
		r.Unclear = urlsInFile
	}
	output, _ := flags.Value("-O", "--output-document")
	t := transfer{
		method:      "GET",
		saves:       isFile(output) && !flags.Has("--spider"),
		credentials: flags.Has("--user", "--http-user") || authorizes(flags.Values("--header")),
	}
	if method, ok := flags.Value("--method"); ok {
		t.method = method
	} else if flags.Has("--post-data", "--post-file") {
		t.method = "POST"
	} else if flags.Has("--spider") {
		t.method = "HEAD"
	}
	for _, arg := range urls {
		r.transfer(arg, t)
	}
}

// httpie reads http [METHOD] URL [ITEM...].
func (r *reader) httpie(program string, args []string) {
	const valued = "auth auth-type bearer cert cert-key max-redirects output pretty print proxy raw session style timeout verify"
	flags, operands := shell.Split(args, "aAops", longFlags(valued)...)
	t := transfer{saves: flags.Has("-d", "--download", "-o", "--output"), credentials: flags.Has("-a", "--auth", "--bearer")}
	if len(operands) > 1 && isMethod(strings.ToUpper(operands[0])) {
		t.method, operands = operands[0], operands[1:]
	}
	if len(operands) == 0 || flags.Has("--offline") {
		return
	}
	address, items := operands[0], operands[1:]
	t.credentials = t.credentials || authorizes(items)
	if slices.ContainsFunc(items, isDataItem) {
		t.method = cmp.Or(t.method, "POST")
	}
	t.method = cmp.Or(t.method, "GET")
	if strings.HasPrefix(address, ":") {
		address = "localhost" + address
	}
	if strings.HasSuffix(program, "s") && !strings.Contains(address, "://") {
		address = "https://" + address
	}
	r.transfer(address, t)
}

// isDataItem tells a=b and a:=1 from a header, a:b, and a query, a==b.
func isDataItem(item string) bool {
	name, value, ok := strings.Cut(item, "=")
	return ok && !strings.HasPrefix(value, "=") && !strings.Contains(strings.TrimSuffix(name, ":"), ":")
}

func hasURIFlag(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return among(strings.ToLower(arg), "-uri -outfile -usebasicparsing") })
}

// webRequest reads PowerShell's Invoke-WebRequest and its kin.
func (r *reader) webRequest(args []string) {
	const switches = "usebasicparsing useb usedefaultcredentials skipcertificatecheck skiphttperrorcheck passthru noproxy resume verbose"
	values := map[string]string{}
	for i := 0; i < len(args); i++ {
		name, isFlag := strings.CutPrefix(strings.ToLower(args[i]), "-")
		switch {
		case !isFlag:
			values["uri"] = cmp.Or(values["uri"], args[i])
		case !among(name, switches) && i+1 < len(args):
			i++
			values[name] = args[i]
		}
	}
	r.transfer(cmp.Or(values["source"], values["uri"], shell.Unknown), transfer{
		method:      cmp.Or(values["method"], "GET"),
		saves:       values["outfile"]+values["destination"] != "",
		credentials: values["credential"]+values["token"] != "",
	})
}
