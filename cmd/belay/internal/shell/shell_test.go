package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Package intent tests what is made of the commands. Here Bash itself runs each
// line, with a program that only prints its arguments.
func TestAgainstBash(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("needs bash")
	}
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "show"), []byte("#!/bin/sh\nIFS='|'; printf '%s\\n' \"$*\" >&2\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		`show 'a b' "c\"d" e\ f $'\x67' h""i {j,k}l`,
		`A='x y'; show $A "$A" ${A/x/z} ${#A} "${B:-d}"`,
		`A=1; A=2 show $A; (A=3); show $A; A=4 sh -c 'show $A'`,
		`a=(p 'q r'); a+=(s); for i in "${a[@]}"; do show "$i"; done; show ${a[1]}`,
		`f() { show "$1"; shift; show "$@"; }; f a 'b c' d`,
		`x=$(printf a; echo z >/dev/null; printf '%s-' b c); show "$x" "$(echo "$(echo d)")"`,
		`printf '%s\n' a b | xargs -I{} show x{}y; printf -v v %s c; show $v`,
		"V=1; bash <<EOF\nshow $V\nEOF\nbash <<'EOF'\nW=2; show $W\nEOF",
		`env A=1 timeout 60 nice -n 1 bash -ec 'show "$A" "$2"' _ a b; eval 'show "e v"'`,
		"while read -r a b; do show \"$a\" \"$b\"; done <<< 'a b c'; A=1; unset A; IFS=,; B=x,y; show $A $B",
		`echo 'show "$1"' > s; echo show b >> s; sh s a; echo 1 | xargs -I{} show c`,
		"while read -r l; do show \"$l\"; done <<< 'a\nb'",
	} {
		cmd := exec.Command("bash", "-c", line)
		cmd.Dir, cmd.Env = bin, []string{"PATH=" + bin + ":" + os.Getenv("PATH")}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
		commands, unread := Commands(line, nil)
		var got []string
		for _, c := range commands {
			if c.Program() == "show" {
				got = append(got, strings.Join(c.Args[1:], "|"))
			}
		}
		want := strings.Split(strings.TrimSpace(string(out)), "\n")
		if unread != "" || !slices.Equal(distinct(got), distinct(want)) {
			t.Errorf("%s\n got %q\nwant %q", line, got, want)
		}
	}
}

func distinct(lines []string) []string { return slices.Compact(slices.Sorted(slices.Values(lines))) }

func TestWorkIsBounded(t *testing.T) {
	for _, line := range []string{
		`f() { f | f; }; f`,
		`for a in {1..60}; do for b in {1..60}; do for c in {1..60}; do x; done; done; done`,
		`echo '#!./f' > f; ./f`,
		"echo " + strings.Repeat("{1..9999} ", 100),
		`s='eval "$s"'; eval "$s"`,
	} {
		if _, unread := Commands(line, nil); unread != line {
			t.Errorf("%s was followed to its end", line)
		}
	}
}
