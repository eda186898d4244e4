package blocklist

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/belay/belay/host/internal/weburl"
)

const (
	maxLine    = 1 << 20
	maxEntries = 10_000_000
)

// A feed is a list as it is being parsed. Published lists mix their formats, so
// each line is read for what it is. One that is not understood in full is
// skipped and counted, never cut down to the part that is.
type feed struct {
	entries               []entry
	comments              int
	skipped, firstSkipped int
	// adblock says that the list declared itself an Adblock filter list, in which
	// a bare word is a piece of a URL and not a domain.
	adblock bool
	table   *table // of a CSV feed
}

func parse(r io.Reader) (*feed, error) {
	lines := bufio.NewScanner(transform.NewReader(r, textunicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 64<<10), maxLine)
	lines.Split(scanLines)
	f := &feed{}
	n := 1
	for ; lines.Scan(); n++ {
		line := strings.TrimSpace(lines.Text())
		if strings.HasPrefix(line, "<") && len(f.entries) == 0 {
			return nil, errors.New("it is a web page, not a list; use the address of the raw file")
		}
		if line != "" && !f.readLine(line) {
			if f.skipped++; f.skipped == 1 {
				f.firstSkipped = n
			}
		}
		if len(f.entries) > maxEntries {
			return nil, fmt.Errorf("it has more than %d entries", maxEntries)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d is longer than 1 MiB", n)
	case err != nil:
		return nil, err
	case f.table != nil && f.table.endsInsideRow:
		return nil, io.ErrUnexpectedEOF
	}
	return f, nil
}

// scanLines is [bufio.ScanLines], but a lone CR ends a line too.
func scanLines(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// readLine reports whether it understood line.
func (f *feed) readLine(line string) bool {
	if len(f.entries) == 0 && f.table == nil {
		if f.table = tableFor(line); f.table != nil {
			return true
		}
	}
	switch {
	case line[0] == '#' || line[0] == '!':
		f.comments++
		return true
	case strings.HasPrefix(strings.ToLower(line), "[adblock"):
		f.adblock = true
		return true
	case strings.HasPrefix(line, "||"), strings.HasPrefix(line, "@@"):
		return f.readRule(line)
	case f.adblock:
		return false
	case f.table != nil && f.table.isRow(line):
		address, ok := f.table.url(line)
		return ok && f.readAddress(address)
	}
	if first, names, ok := cutSpace(line); ok {
		if addr, err := netip.ParseAddr(first); err == nil && names[0] != '#' {
			return f.readHosts(addr, names)
		}
		// Within a word, # belongs to a URL or to an element-hiding rule.
		if names[0] == '#' {
			line = first
		}
	}
	return f.readAddress(line)
}

// cutSpace cuts a trimmed line at its first run of spaces.
func cutSpace(line string) (first, rest string, ok bool) {
	i := strings.IndexFunc(line, unicode.IsSpace)
	if i < 0 {
		return line, "", false
	}
	return line[:i], strings.TrimSpace(line[i:]), true
}

// readRule reads ||host^ and @@||host^, with those modifiers that leave a rule
// applying to every page of the host.
func (f *feed) readRule(line string) bool {
	meaning := wide
	rule, modifiers, _ := strings.Cut(line, "$")
	rule, isException := strings.CutPrefix(rule, "@@")
	for modifier := range strings.SplitSeq(strings.ToLower(modifiers), ",") {
		switch modifier {
		case "", "all", "document", "doc":
		case "important":
			meaning = important
		default:
			return false
		}
	}
	if isException {
		meaning = excepted
	}
	rule, anchored := strings.CutPrefix(rule, "||")
	host, ended := strings.CutSuffix(strings.TrimSuffix(rule, "|"), "^")
	return anchored && ended && f.addHost(host, meaning)
}

// readHosts reads the names on a line of a hosts file. One that points them at a
// real address is not blocking them.
func (f *feed) readHosts(addr netip.Addr, names string) bool {
	if !addr.IsUnspecified() && !addr.IsLoopback() {
		return false
	}
	names, _, _ = strings.Cut(names, "#")
	understood := true
	for name := range strings.FieldsSeq(names) {
		understood = f.addDomain(name) && understood
	}
	return understood
}

// readAddress reads a domain, an IP address or a URL.
func (f *feed) readAddress(text string) bool {
	if !strings.Contains(text, "/") {
		return f.addDomain(text)
	}
	if _, err := netip.ParsePrefix(text); err == nil {
		return false // a range, which would pass for a URL
	}
	u, err := weburl.Parse(text)
	if err != nil || !u.Addr.IsValid() && !isName(u.Host) {
		return false
	}
	f.entries = append(f.entries, hash(pageName(u, u.Query))|exact)
	return true
}

func (f *feed) addDomain(name string) bool {
	// Publishers of wildcard lists do not list the domain itself as well.
	if parent, ok := strings.CutPrefix(name, "*."); ok {
		return f.addHost(parent, wide)
	}
	// Hosts files begin with the machine's own names.
	addr, _ := netip.ParseAddr(name)
	if !strings.ContainsAny(name, ".:") || strings.EqualFold(name, "localhost.localdomain") || addr.IsUnspecified() || addr.IsLoopback() {
		return false
	}
	return f.addHost(name, exact)
}

func (f *feed) addHost(host string, meaning entry) bool {
	addr, _ := netip.ParseAddr(host)
	if addr.Is6() {
		host = "[" + host + "]"
	} else if !isName(host) {
		return false
	}
	u, err := weburl.Parse("https://" + host + "/")
	// A browser takes 1.5 for an address. In a list it is a stray number.
	if err != nil || u.Addr.IsValid() != addr.IsValid() {
		return false
	}
	f.entries = append(f.entries, hash(hostName(u))|meaning)
	return true
}

// isName is stricter than a browser, which takes commas and stars in a host.
func isName(host string) bool {
	return host != "" && !strings.ContainsFunc(host, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '.' && r != '-' && r != '_'
	})
}
