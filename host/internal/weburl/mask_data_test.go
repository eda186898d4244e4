package weburl

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay/belay/internal/urldata"
)

// Masking costs a reader of the log, and a vendor, what it hides. The URLs are
// only text here: some are live phishing pages.
func TestFewRealURLsAreMasked(t *testing.T) {
	for _, tt := range []struct {
		file    string
		limit   float64
		altered func(*URL) bool
	}{
		{"benign.tsv", 1, func(u *URL) bool { return u.Masked() != u.String() }},
		{"phishing.tsv", 2, func(u *URL) bool {
			return strings.Contains(u.Target(SendURL, "", "").URL, redacted) && !strings.Contains(u.String(), redacted)
		}},
	} {
		t.Run(tt.file, func(t *testing.T) {
			// urldata.Load would take the people's addresses out, and change what a value looks like.
			table, err := os.ReadFile(filepath.Join("../../..", urldata.Dir, tt.file))
			if errors.Is(err, fs.ErrNotExist) {
				t.Skipf("the evaluation data is not in %s", urldata.Dir)
			} else if err != nil {
				t.Fatal(err)
			}
			all, altered := 0, 0
			for _, row := range strings.Split(string(table), "\n")[1:] {
				raw, _, _ := strings.Cut(row, "\t")
				if u, err := Parse(raw); err == nil {
					if all++; tt.altered(u) {
						altered++
					}
				}
			}
			share := 100 * float64(altered) / float64(all)
			t.Logf("%d of %d URLs are altered (%.2f%%)", altered, all, share)
			if all == 0 || share >= tt.limit {
				t.Errorf("masking alters %.2f%% of the URLs, want under %v%%", share, tt.limit)
			}
		})
	}
}
