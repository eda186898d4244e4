package tokens

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/gofrs/flock"

	"github.com/belay/belay/cmd/belay/internal/atomicfile"
)

const (
	header       = "# The tokens of belay serve: ROLE SECRET [NAME]. Delete a line to revoke its token.\n"
	secretPrefix = "belay_"
)

// Issue returns the token with the given role and name, and adds one to the file
// at path if there is none.
func Issue(path string, role Role, name string) (Token, error) {
	if name != tidy(name) || strings.Contains(name, "#") || strings.ContainsFunc(name, unicode.IsControl) {
		return Token{}, fmt.Errorf("the name %q has a #, stray spaces or control characters", name)
	}
	// Looking first lets a server start from a file that it cannot write.
	if t, err := find(path, role, name); err != nil || t.Secret != "" {
		return t, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return Token{}, err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return Token{}, err
	}
	defer lock.Close()
	if t, err := find(path, role, name); err != nil || t.Secret != "" {
		return t, err
	}
	t := Token{Role: role, Name: name, Secret: secretPrefix + role.String() + "_" + strings.ToLower(rand.Text())}
	return t, add(path, t)
}

// find returns the zero Token if there is none.
func find(path string, role Role, name string) (Token, error) {
	all, err := read(path)
	for _, t := range all {
		if t.Role == role && SameName(t.Name, name) {
			return t, err
		}
	}
	return Token{}, err
}

func add(path string, t Token) error {
	text, _, err := readFile(path)
	if err != nil {
		return err
	}
	text = strings.TrimSuffix(cmp.Or(text, header), "\n") + "\n"
	return atomicfile.Write(path, []byte(text+tidy(t.Role.String()+" "+t.Secret+" "+t.Name)+"\n"))
}

func tidy(text string) string { return strings.Join(strings.Fields(text), " ") }

// readFile takes a missing file for an empty one.
func readFile(path string) (text string, all []Token, err error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, err
	}
	if all, err = parse(string(data)); err != nil {
		return "", nil, fmt.Errorf("%s:%w", path, err)
	}
	return string(data), all, nil
}

func parse(text string) ([]Token, error) {
	var all []Token
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		role, err := ParseRole(fields[0])
		if err != nil {
			return nil, fmt.Errorf("%d: %w", i+1, err)
		}
		if len(fields) < 2 || strings.Contains(tidy(line), " #") {
			return nil, fmt.Errorf("%d: write ROLE SECRET [NAME], and a comment on a line of its own", i+1)
		}
		all = append(all, Token{Role: role, Secret: fields[1], Name: strings.Join(fields[2:], " ")})
	}
	return all, nil
}
