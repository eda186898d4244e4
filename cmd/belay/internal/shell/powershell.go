package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// A token is a here-string, a comment, a separator, or a word with its quotes.
	psToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)@'\n.*?\n'@|@"\n.*?\n"@|#[^\n]*|[;|&\n(){}]|>>?|` +
			"(?:'[^']*'|\"(?:`.|[^\"`])*\"|\\$\\{[^}]*\\}|`.|[^\\s;|&(){}>'\"`])+")
	})
	psPiece = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?s)'[^']*'|\"(?:`.|[^\"`])*\"|[^'\"]+")
	})
	psVariable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$(?:\{[^}]*\}|\([^)]*\)|[\w:]*\w)`)
	})
)

// PowerShell returns what a line of PowerShell or cmd may run. There is no
// parser for those, so it knows only words, quotes, separators and variables
// that are assigned a string.
func PowerShell(line string, env map[string]string) []Command {
	p := &powerShell{dir: env["PWD"], vars: map[string]string{}}
	for name, value := range env {
		p.vars[strings.ToLower(name)] = value
	}
	p.script(line)
	return p.found
}

type powerShell struct {
	dir     string
	vars    map[string]string
	found   []Command
	scripts int
}

func (p *powerShell) script(line string) {
	const mostNested = 100
	if p.scripts++; p.scripts > mostNested {
		return
	}
	line = strings.NewReplacer("`\r\n", " ", "`\n", " ", "\r\n", "\n").Replace(line)
	var words []string
	var outer [][]string // the statements that open brackets have interrupted
	for _, token := range psToken().FindAllString(line, -1) {
		switch {
		case token[0] == '#', token == "@", token == "$":
		case token == "(" || token == "{":
			// What the brackets give is an argument that cannot be known.
			outer, words = append(outer, append(words, Unknown)), nil
		case (token == ")" || token == "}") && len(outer) > 0:
			p.statement(words)
			outer, words = outer[:len(outer)-1], outer[len(outer)-1]
		case strings.ContainsAny(token[:1], ";|&\n)}"):
			p.statement(words)
			words = nil
		default:
			words = append(words, token)
		}
	}
	for _, words := range append(outer, words) {
		p.statement(words)
	}
}

func (p *powerShell) statement(words []string) {
	name, value, assigns := strings.Cut(strings.Join(words, " "), "=")
	if !assigns || psVariable().FindString(name) != strings.TrimSpace(name) {
		p.command(words)
		return
	}
	words = psToken().FindAllString(value, -1)
	if len(words) == 1 && strings.ContainsAny(words[0][:1], `'"`) {
		p.vars[psName(name)] = p.expand(words[0])
		return
	}
	p.command(words)
	delete(p.vars, psName(name))
}

func (p *powerShell) command(words []string) {
	c := Command{Dir: p.dir, Stdin: Unknown}
	for i, word := range words {
		if i > 0 && words[i-1][0] == '>' {
			p.found = append(p.found, Command{Dir: p.dir, Output: p.expand(word)})
		} else if word[0] != '>' {
			c.Args = append(c.Args, p.expand(word))
		}
	}
	switch c.Program() {
	case "":
	case "pwsh", "powershell", "cmd":
		p.script(nestedPowerShell(c.Args[1:]))
	default:
		p.found = append(p.found, c)
	}
}

// nestedPowerShell returns the line in the arguments of pwsh or cmd.
func nestedPowerShell(args []string) string {
	i := slices.IndexFunc(args, func(arg string) bool {
		return slices.Contains([]string{"-c", "-command", "/c", "/k"}, strings.ToLower(arg))
	})
	return strings.Join(args[i+1:], " ")
}

func psName(variable string) string {
	return strings.TrimPrefix(strings.ToLower(strings.Trim(variable, "${} ")), "env:")
}

func (p *powerShell) expand(word string) string {
	lookUp := func(variable string) string {
		if value, ok := p.vars[psName(variable)]; ok && len(value) < maxValue {
			return value
		}
		return Unknown
	}
	return psPiece().ReplaceAllStringFunc(word, func(piece string) string {
		if piece[0] == '\'' {
			return strings.Trim(piece, "'")
		}
		piece = strings.ReplaceAll(strings.Trim(piece, `"`), "`", "")
		return psVariable().ReplaceAllStringFunc(piece, lookUp)
	})
}
