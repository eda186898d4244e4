package docs_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// sampleID stands, in the manual, for the id of the latest request.
const sampleID = "k3f9x2"

// A shell plays the console blocks of one page, in a home of its own.
type shell struct {
	t   *testing.T
	dir string
	env []string
	id  string
}

func newShell(t *testing.T) *shell {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual's commands need sh")
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a command tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	dir := t.TempDir()
	return &shell{t: t, dir: dir, id: sampleID, env: []string{
		"HOME=" + dir, "BELAY_HOME=" + dir, "PATH=" + os.Getenv("PATH"), "BELAY_CACHE=" + os.Getenv("BELAY_CACHE"),
		"HTTP_PROXY=" + proxy.URL, "HTTPS_PROXY=" + proxy.URL,
	}}
}

func (s *shell) write(name, content string) {
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// run ignores the exit code, since a block or an ask is often the point.
func (s *shell) run(command string) string {
	command = strings.NewReplacer("go run ./cmd/belay", "belay", sampleID, s.id).Replace(command)
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = s.dir, s.env
	out, _ := cmd.CombinedOutput()
	return string(out)
}

// load wants the keys and values of a configuration to be valid. It adds one
// mistake of its own, so that no module, store or list is then opened.
func (s *shell) load(config string) {
	s.write("sample.toml", config+"\n[authorities.unparsable]\ntimeout = 'never'\n")
	if out := s.run("belay check --config sample.toml go.dev"); strings.Count(out, "\n") != 1 || !strings.Contains(out, "unparsable") {
		s.t.Errorf("%s\ngives:\n%s", config, out)
	}
}

// play runs each "$ " line, and wants the output below it. Spaces are folded,
// "..." matches anything, and a command shown without output must not fail.
func (s *shell) play(transcript string) {
	for _, step := range strings.Split("\n"+strings.ReplaceAll(transcript, "\\\n", ""), "\n$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		if strings.TrimSpace(want) == "" {
			command, want = "("+command+"\n) && echo succeeded", "...succeeded"
		}
		got := s.run(command)
		pattern := strings.NewReplacer(` \.\.\. `, " .*", `\.\.\.`, ".*", sampleID, `(\w+)`).Replace(regexp.QuoteMeta(fold(want)))
		match := regexp.MustCompile("^" + pattern + "$").FindStringSubmatch(fold(got))
		if match == nil {
			s.t.Errorf("$ %s\ngot:\n%s\nwant:\n%s", command, got, want)
		} else if len(match) > 1 {
			s.id = match[1]
		}
	}
}
