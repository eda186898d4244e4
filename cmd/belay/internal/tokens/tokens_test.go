package tokens

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func file(t *testing.T, text string) string {
	for _, role := range Roles() {
		t.Setenv(role.Variable(), "")
	}
	path := filepath.Join(t.TempDir(), "tokens")
	if text != "" {
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestGeneratedTokensLastAndArePrivate(t *testing.T) {
	path := file(t, "")
	ring, err := Open(path, 0)
	must(t, err)
	for _, role := range Roles() {
		token, err := Issue(path, role, "")
		must(t, err)
		if got, _ := ring.Find(token.Secret); got.Role != role {
			t.Errorf("the %s's token is taken for the %s's", role, got.Role)
		}
	}
	if _, ok := ring.Find(""); ok {
		t.Error("the empty token is accepted")
	}
	info, err := os.Stat(path)
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file's mode is %s", info.Mode())
	}
}

func TestNewTokenWorksAtOnce(t *testing.T) {
	path := file(t, "")
	ring, err := Open(path, 0)
	must(t, err)
	token, err := Issue(path, Agent, "scout")
	must(t, err)
	if got, _ := ring.Find(token.Secret); got != token {
		t.Errorf("found %+v", got)
	}
}

func TestShortSecretIsRefusedAtAReloadToo(t *testing.T) {
	path := file(t, "")
	ring, err := Open(path, 16)
	must(t, err)
	must(t, os.WriteFile(path, []byte("approver short"), 0o600))
	if err := ring.Reload(); err == nil || !strings.Contains(err.Error(), "16 characters") {
		t.Errorf("the reload gives %v", err)
	}
	if _, ok := ring.Find("short"); ok {
		t.Error("the short secret is accepted")
	}
}

func TestVariableRetiresTheUnboundToken(t *testing.T) {
	path := file(t, "agent old\nagent bound scout")
	t.Setenv("BELAY_AGENT_TOKEN", " new\r\n")
	ring, err := Open(path, 0)
	must(t, err)
	for secret, want := range map[string]bool{"old": false, "bound": true, "new": true} {
		if _, got := ring.Find(secret); got != want {
			t.Errorf("%s is accepted: %t", secret, got)
		}
	}
}

func TestIssueLosesNoTokenToAnother(t *testing.T) {
	path := file(t, "")
	var issuers sync.WaitGroup
	for i := range 16 {
		issuers.Go(func() {
			if _, err := Issue(path, Agent, "agent "+strconv.Itoa(i%8)); err != nil {
				t.Error(err)
			}
		})
	}
	issuers.Wait()
	if all, err := read(path); len(all) != 8 {
		t.Errorf("the file has %v, %v", all, err)
	}
}

func TestNameCannotAddALine(t *testing.T) {
	for _, name := range []string{"a\napprover mine", " ", "a  b", "a #b", "a\x1b"} {
		if _, err := Issue(file(t, ""), Agent, name); err == nil {
			t.Errorf("%q is accepted", name)
		}
	}
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	got, err := parse("\ufeff# note\r\n\r\n  Agent\tone \r\nAPPROVER two  on  call")
	if want := []Token{{Agent, "one", ""}, {Approver, "two", "on call"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestMistakesNameTheLineAndNoSecret(t *testing.T) {
	for text, want := range map[string]string{
		"\nhunter2 agent":                 "tokens:2: the role must be",
		"agent":                           "tokens:1: write ROLE SECRET",
		"agent hunter2 # mine":            "a line of its own",
		"agent hunter2\napprover hunter2": "the same secret",
	} {
		if _, err := Open(file(t, text), 0); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# note\nagent one\napprover two on call\n")
	f.Fuzz(func(t *testing.T, text string) {
		all, _ := parse(text)
		for _, token := range all {
			if token.Secret == "" || !slices.Contains(Roles(), token.Role) || token.Name != tidy(token.Name) {
				t.Errorf("parsed %+v", token)
			}
		}
	})
}
