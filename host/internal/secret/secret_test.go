package secret

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadKeysAsPeopleSaveThem(t *testing.T) {
	for _, saved := range []string{"k-123", "k-123\n", "k-123\r\n\r\n", "\ufeffk-123\r\n", "  k-123\t\n", "\nk-123"} {
		t.Setenv("VENDOR_KEY", saved)
		for _, file := range []string{"", write(t, saved)} {
			if s, err := Read("VENDOR_KEY", file); err != nil || s.Reveal() != "k-123" {
				t.Errorf("%q in file %q: got %q, %v", saved, file, s.Reveal(), err)
			}
		}
	}
}

func TestReadNamesTheCauseButNotTheSecret(t *testing.T) {
	for _, c := range []struct{ env, file, want string }{
		{env: "BELAY_TEST_UNSET", want: "BELAY_TEST_UNSET is not set"},
		{env: "hunter2_pasted_as_the_name", want: "named in the configuration is not set"},
		{file: write(t, " \n"), want: "is empty"},
		{file: write(t, "hunter2\nhunter2"), want: "one line"},
		{file: write(t, "\xff\xfeh\x00u\x00"), want: "plain ASCII"},
		{file: write(t, strings.Repeat("hunter2", 9000)), want: "one line"},
		{file: t.TempDir(), want: "not a regular file"},
		{file: filepath.Join(t.TempDir(), "absent"), want: "absent"},
	} {
		_, err := Read(c.env, c.file)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestMaskFindsEverySpelling(t *testing.T) {
	const key = `kvx_Live/a+b=&<"9`
	quoted, _ := json.Marshal(key)
	for _, echo := range []string{
		key, strings.ToLower(key), url.QueryEscape(key), url.PathEscape(key),
		string(quoted[1 : len(quoted)-1]), strings.ReplaceAll(key, "/", `\/`), html.EscapeString(key),
	} {
		want := "\xff(" + strings.Repeat("*", len(echo)) + ")"
		if got := New(key).Mask("\xff(" + echo + ")"); got != want {
			t.Errorf("%s: got %q", echo, got)
		}
	}
}

func TestPrintingShowsNothing(t *testing.T) {
	s := New("hunter2")
	if got := fmt.Sprintf("%v %#v %+v", s, s, struct{ s Secret }{s}); strings.Contains(got, "hunter2") {
		t.Error(got)
	}
}

func write(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
